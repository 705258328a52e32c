//! How a caller says which device to open.

use std::fmt;
use std::str::FromStr;

use super::{DeviceKind, Info};
use crate::{Error, Features};

/// Which device to open, and how.
///
/// As text it is a [`Pick`] and then options, with commas between: `nvidia`, `1,wgsl`, `gpu,no-f16,no-subgroups`.
/// The options are `wgsl`, `no-f16`, `no-f64`, `no-int64` and `no-subgroups`. Case does not matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub pick: Pick,
    /// Whether to give it WGSL even if it takes SPIR-V. The interpreter always runs SPIR-V.
    pub wgsl: bool,
    /// Features to do without, as a lesser device would.
    pub without: Features,
}

/// Some of the devices in [`Device::list`](super::Device::list).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Pick {
    /// `best`, or nothing: any device.
    #[default]
    Best,
    /// `gpu`: a discrete, integrated or virtual GPU.
    AnyGpu,
    /// `discrete`, `integrated`, `cpu` or `interpreter`.
    Kind(DeviceKind),
    /// A number below 100: a place in the list, from 0.
    Index(usize),
    /// Anything else: a part of the name of a device or of its driver.
    Name(String),
}

/// Larger numbers are model numbers, such as 4090.
const MAX_INDEX: usize = 99;

impl Default for Choice {
    fn default() -> Choice {
        Choice { pick: Pick::Best, wgsl: false, without: Features::empty() }
    }
}

impl Pick {
    pub(super) fn accepts(&self, index: usize, info: &Info) -> bool {
        match self {
            Pick::Best => true,
            Pick::AnyGpu => info.kind < DeviceKind::Cpu,
            Pick::Kind(kind) => info.kind == *kind,
            Pick::Index(wanted) => index == *wanted,
            Pick::Name(name) => {
                // Lavapipe calls itself after the renderer that it is built on.
                let part = name.to_lowercase().replace("lavapipe", "llvmpipe");
                [&info.name, &info.driver].iter().any(|whole| whole.to_lowercase().contains(&part))
            }
        }
    }
}

impl FromStr for Choice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Choice, Error> {
        let (mut choice, mut name) = (Choice::default(), text.trim());
        // A name may have commas in its brackets, as lavapipe's has.
        while let Some((before, option)) = name.rsplit_once(',').filter(|(_, option)| !option.contains(')')) {
            let option = option.trim().to_uppercase();
            match option.strip_prefix("NO-").and_then(Features::from_name) {
                Some(feature) => choice.without |= feature,
                None if option == "WGSL" => choice.wgsl = true,
                None => return Err(Error::UnknownDeviceOption { option: option.to_lowercase() }),
            }
            name = before.trim();
        }
        choice.pick = match (name.to_lowercase().as_str(), name.parse()) {
            ("" | "best", _) => Pick::Best,
            ("gpu", _) => Pick::AnyGpu,
            ("discrete", _) => Pick::Kind(DeviceKind::Gpu),
            ("integrated", _) => Pick::Kind(DeviceKind::IntegratedGpu),
            ("cpu", _) => Pick::Kind(DeviceKind::Cpu),
            ("interpreter", _) => Pick::Kind(DeviceKind::Interpreter),
            (_, Ok(index @ ..=MAX_INDEX)) => Pick::Index(index),
            _ => Pick::Name(name.into()),
        };
        Ok(choice)
    }
}

impl fmt::Display for Pick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Pick::Best => f.write_str("device"),
            Pick::AnyGpu => f.write_str("GPU"),
            Pick::Kind(kind) => write!(f, "device of the kind `{kind}`"),
            Pick::Index(index) => write!(f, "device number {index}"),
            Pick::Name(name) => write!(f, "device named `{name}`"),
        }
    }
}
