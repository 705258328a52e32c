//! `planish run --device`: runs a compute shader through wgpu, on the resources that the interpreter takes.
//!
//! `prepare` makes a module that suits wgpu and the device, or says why there is none. `dispatch` runs it, and
//! `resources` and `images` carry data to the device and back.

mod dispatch;
mod images;
mod prepare;
mod resources;

use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail};
use planish::interp::{Interface, Report, Resources};
use planish_gpu::Device;

use super::Args;
use crate::messages::{print_stderr, warning_line};
use prepare::Dispatch;

#[derive(clap::Args)]
pub struct DeviceArgs {
    /// Run a compute shader on a device of `planish devices`, by its number or a part of its name [default: the best]
    #[arg(short, long, value_name = "NAME", num_args = 0..=1, default_missing_value = "", conflicts_with = "subgroup_size")]
    pub device: Option<String>,
    /// This is the process in which the driver runs
    #[arg(long, hide = true)]
    supervised: bool,
}

impl DeviceArgs {
    /// Repeats the command in a child process, if a driver is to run and this is not that child. A driver may crash
    /// on a shader that is wrong, and the user should then be told more than a signal's name.
    pub fn supervise(&self, name: &str) -> Result<Option<ExitCode>> {
        if self.device.is_none() || self.supervised {
            return Ok(None);
        }
        let start =
            |program| Command::new(program).args(["run", "--supervised"]).args(std::env::args_os().skip(2)).status();
        let status = std::env::current_exe().and_then(start).context("cannot start a process for the driver")?;
        match status.code() {
            Some(0) => Ok(Some(ExitCode::SUCCESS)),
            Some(1) => Ok(Some(ExitCode::FAILURE)),
            _ => bail!(
                "{name}: the run on the device crashed ({status}); check the shader with spirv-val, and run it without --device"
            ),
        }
    }
}

/// Runs the shader on the device that was asked for, and returns `None` if that is the interpreter. The report is empty,
/// since a device watches for nothing.
#[expect(unsafe_code)]
pub fn run(
    args: &Args,
    name: &str,
    words: &[u32],
    interface: &Interface,
    resources: &mut Resources,
) -> Result<Option<Report>> {
    let device = match args.device.device.as_deref() {
        None => return Ok(None),
        Some(choice) if !choice.is_empty() && args.shader.is_some() => Device::named(choice)?,
        Some(_) => {
            let device = Device::best()?;
            print_stderr(&warning_line(format_args!("running on {device}")));
            device
        }
    };
    let Some(context) = device.wgpu_context() else { return Ok(None) };
    let dispatch =
        Dispatch { words, entry_point: &interface.entry_point.name, specs: &args.specs.values, groups: args.groups };
    // SAFETY: the shader is the user's own, and this process exists only to run it. Its parent reports a crash.
    unsafe { dispatch::run(context, device.info().language, &dispatch, resources) }.context(name.to_owned())?;
    Ok(Some(Report::default()))
}
