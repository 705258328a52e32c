//! The arguments of `planish run`.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use clap::error::ErrorKind;
use planish::interp::{Checks, FaultKind, Setup};

use crate::arguments::{Specs, subgroup_size};
use crate::persona::usage_error;

#[derive(clap::Args)]
#[command(after_help = "A BINDING is the name of a variable or of its block, a number, or SET.NUMBER.\n\
                        DATA is a list such as 1,2.5,3, or zeros:COUNT, or a .npy file, or a file of raw bytes.")]
pub struct Args {
    /// A SPIR-V, WGSL or GLSL file
    #[cfg_attr(feature = "device", arg(required_unless_present = "device"))]
    #[cfg_attr(not(feature = "device"), arg(required = true))]
    pub(super) shader: Option<PathBuf>,
    #[cfg(feature = "device")]
    #[command(flatten)]
    pub(super) device: super::device::DeviceArgs,
    /// Fill a buffer or an image; repeat a binding for an array of descriptors
    #[arg(short, long, value_name = "BINDING=DATA", allow_hyphen_values = true)]
    pub buffer: Vec<Assignment>,
    /// Fill the push constants
    #[arg(short, long, value_name = "DATA", allow_hyphen_values = true)]
    pub push: Option<String>,
    /// How many workgroups to run
    #[arg(short, long, value_name = "X[,Y[,Z]]", default_value = "1", value_parser = groups)]
    pub groups: [u32; 3],
    /// Take the whole input from a folder that `verify` wrote
    #[arg(long, value_name = "FOLDER")]
    #[arg(conflicts_with_all = ["buffer", "push", "groups", "entry", "Specs", "subgroup_size", "invocations", "patch_vertices", "input"])]
    #[cfg_attr(feature = "device", arg(conflicts_with = "device"))]
    pub replay: Option<PathBuf>,
    /// Write a buffer to a .npy file, or as raw bytes to any other, and do not print it
    #[arg(short, long, value_name = "BINDING=FILE")]
    pub save: Vec<Assignment>,
    /// The entry point, if there are several
    #[arg(short, long, value_name = "NAME")]
    pub entry: Option<String>,
    #[command(flatten)]
    pub specs: Specs,
    /// The number of invocations in a subgroup
    #[arg(long, value_name = "N", default_value_t = Setup::default().subgroup_size, value_parser = subgroup_size)]
    pub subgroup_size: u32,

    /// How many vertices, fragments, patches or primitives to shade; each four fragments are a quad
    #[arg(long, value_name = "N", default_value_t = 4, help_heading = "Graphics stages")]
    pub invocations: usize,
    /// How many vertices an input patch has
    #[arg(long, value_name = "N", default_value_t = 3, help_heading = "Graphics stages")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=32))]
    pub patch_vertices: u8,
    /// Give a location, a built-in or `payload` its components, for each invocation or vertex in turn; a short list repeats
    #[arg(long, value_name = "INPUT=DATA", allow_hyphen_values = true, help_heading = "Graphics stages")]
    pub input: Vec<Assignment>,

    /// Go on after these faults, with a notice
    #[arg(long, value_name = "FAULT", value_delimiter = ',', help_heading = "Checks")]
    allow: Vec<Allowed>,
    /// End the run once a workgroup has issued this many scalar operations
    #[arg(long, value_name = "N", default_value_t = Checks::default().step_limit, help_heading = "Checks")]
    step_limit: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Allowed {
    Bounds,
    Undefined,
    Race,
    Barrier,
    Division,
}

impl Args {
    /// In `run --device FILE`, clap takes the file for the device's name.
    pub fn shader(&self) -> anyhow::Result<&Path> {
        let shader = self.shader.as_deref();
        #[cfg(feature = "device")]
        let shader = shader.or(self.device.device.as_deref().filter(|name| !name.is_empty()).map(Path::new));
        shader
            .ok_or_else(|| usage_error(&clap::Error::raw(ErrorKind::MissingRequiredArgument, "no shader was given\n")))
    }

    pub fn checks(&self) -> Checks {
        let kind = |allowed: &Allowed| match allowed {
            Allowed::Bounds => FaultKind::OutOfBounds,
            Allowed::Undefined => FaultKind::Undefined,
            Allowed::Race => FaultKind::Race,
            Allowed::Barrier => FaultKind::DivergentBarrier,
            Allowed::Division => FaultKind::DivisionByZero,
        };
        // `verify` goes on after all of these.
        let tolerated =
            if self.replay.is_some() { FaultKind::TOLERABLE.into() } else { self.allow.iter().map(kind).collect() };
        Checks { tolerated, step_limit: self.step_limit, ..Checks::default() }
    }
}

#[derive(Clone)]
pub struct Assignment {
    pub key: String,
    pub value: String,
}

impl FromStr for Assignment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Assignment, &'static str> {
        let (key, value) = text.split_once('=').ok_or("it has no `=`")?;
        Ok(Assignment { key: key.into(), value: value.into() })
    }
}

fn groups(text: &str) -> Result<[u32; 3], &'static str> {
    match text.split([',', 'x']).map(|count| count.trim().parse()).collect::<Result<Vec<u32>, _>>() {
        Ok(counts) if counts.len() <= 3 => Ok([0, 1, 2].map(|axis| counts.get(axis).copied().unwrap_or(1))),
        _ => Err("expected one to three counts"),
    }
}
