//! What a device is, and what it can do.

use std::fmt;
use std::ops::RangeInclusive;

use crate::Capabilities;

/// A description of a device. It prints as one line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Info {
    pub name: String,
    pub kind: DeviceKind,
    /// The driver's name and version.
    pub driver: String,
    /// The graphics API, unless this is the interpreter.
    pub api: Option<wgpu::Backend>,
    pub language: Language,
    /// What a kernel may need.
    pub capabilities: Capabilities,
    /// The device picks one of these for each kernel.
    pub subgroup_sizes: RangeInclusive<u32>,
    /// The size of the largest buffer.
    pub buffer_bytes: u64,
    /// Whether [`Device::time`](super::Device::time) can use the device's own clock.
    pub has_timestamps: bool,
}

/// The kinds of device, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A GPU with memory of its own.
    Gpu,
    IntegratedGpu,
    /// A virtual machine's GPU, or a device that does not say what it is.
    Other,
    /// A driver that runs kernels on the CPU, such as lavapipe.
    Cpu,
    Interpreter,
}

/// The form in which a device is given kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    SpirV,
    Wgsl,
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.api {
            Some(api) => write!(f, "{} [{}, {api:?}, {}]", self.name, self.kind, self.language),
            None => f.write_str(&self.name),
        }
    }
}

impl fmt::Display for DeviceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            DeviceKind::Gpu => "discrete GPU",
            DeviceKind::IntegratedGpu => "integrated GPU",
            DeviceKind::Other => "other",
            DeviceKind::Cpu => "CPU",
            DeviceKind::Interpreter => "interpreter",
        })
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Language::SpirV => "SPIR-V",
            Language::Wgsl => "WGSL",
        })
    }
}
