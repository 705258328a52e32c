//! Other libraries' ways to solve the catalogue's problems.

#[cfg(feature = "libraries")]
mod cubek;
#[cfg(feature = "libraries")]
mod lampshade;
mod process;
#[cfg(feature = "libraries")]
mod wgpu_sort;
mod wgsl;

use std::fmt;

use anyhow::Result;
use clap::ValueEnum;
use planish_gpu::{Device, Info};

use crate::catalogue::{self, Run, Words};
use crate::timing::guard;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Library {
    #[cfg(feature = "libraries")]
    Lampshade,
    #[cfg(feature = "libraries")]
    WgpuSort,
    #[cfg(feature = "libraries")]
    Cubek,
    Wgsl,
    Pytorch,
    Cub,
}

pub struct Peer {
    pub library: Library,
    pub ways: Vec<Way>,
    /// Why it has no ways.
    pub failure: Option<String>,
}

/// If a peer has several for one operation, its fastest counts.
pub struct Way {
    /// Its name in the catalogue.
    pub operation: &'static str,
    pub variant: String,
    pub prepare: Box<Prepare>,
}

type Prepare = dyn Fn(&[Words]) -> Result<Box<dyn Run>>;

impl Way {
    fn new<R: Run + 'static>(operation: &'static str, prepare: impl Fn(&[Words]) -> Result<R> + 'static) -> Way {
        assert!(catalogue::entries().any(|entry| entry.name == operation), "the catalogue has no `{operation}`");
        Way { operation, variant: String::new(), prepare: Box::new(move |inputs| Ok(Box::new(prepare(inputs)?))) }
    }
}

impl Library {
    pub fn is_process(self) -> bool {
        matches!(self, Library::Pytorch | Library::Cub)
    }

    /// PyTorch and CUB are there for CUDA.
    pub fn suited_to(device: &Info) -> Vec<Library> {
        let all = Library::value_variants().iter().copied();
        all.filter(|library| !library.is_process() || device.name.contains("NVIDIA")).collect()
    }

    pub fn open(self, device: &Device) -> Peer {
        let ways = guard(|| match self {
            #[cfg(feature = "libraries")]
            Library::Lampshade => lampshade::ways(device.info()),
            #[cfg(feature = "libraries")]
            Library::WgpuSort => wgpu_sort::ways(device.info()),
            #[cfg(feature = "libraries")]
            Library::Cubek => cubek::ways(device.info()),
            Library::Wgsl => wgsl::ways(device),
            Library::Pytorch => process::pytorch(device.info()),
            Library::Cub => process::cub(device.info()),
        });
        let failure = ways.as_ref().err().map(|error| format!("{error:#}"));
        Peer { library: self, ways: ways.unwrap_or_default(), failure }
    }
}

impl fmt::Display for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            #[cfg(feature = "libraries")]
            Library::Lampshade => "lampshade",
            #[cfg(feature = "libraries")]
            Library::WgpuSort => "wgpu_sort",
            #[cfg(feature = "libraries")]
            Library::Cubek => "cubek",
            Library::Wgsl => "plain WGSL",
            Library::Pytorch => "PyTorch",
            Library::Cub => "CUB",
        })
    }
}

/// Each library picks a device for itself, and its times mean nothing unless it picks the same one.
fn check_device(name: &str, ours: &Info) -> Result<()> {
    anyhow::ensure!(name == ours.name, "it runs on {name}, not on {}", ours.name);
    Ok(())
}
