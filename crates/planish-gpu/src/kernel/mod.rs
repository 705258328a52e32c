//! A kernel once it is built: its typed interface, its launch and its exports.

mod cache;
mod params;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use crate::capabilities::Capabilities;
use crate::device::Device;
use crate::error::Result;
use crate::program::{Arguments, Program};
use crate::record::{record, record_kernel};
pub use params::{KernelBody, Launch, Param};

/// A kernel that can run on any device. `P` is its one [`Param`], or a tuple of several. A clone shares its pipelines.
pub struct Kernel<P> {
    program: Arc<Program>,
    params: PhantomData<fn(P)>,
}

/// Builds a kernel by running `body` once. See the [crate's documentation](crate).
///
/// # Errors
/// [`Error::Mistake`](crate::Error::Mistake) names the first line of `body` that is wrong. [`Device::kernel`] also
/// finds what a particular device lacks, which otherwise shows at the first launch.
#[track_caller]
pub fn kernel<S, B: KernelBody<S>>(name: &str, body: B) -> Result<Kernel<B::Params>> {
    let site = std::panic::Location::caller();
    let recording = record_kernel(name, || {
        let params = B::Params::declare();
        record(|r| r.begin_body(site));
        body.run(params);
    })?;
    Ok(Kernel { program: Arc::new(Program::new(name, recording)?), params: PhantomData })
}

impl<P: Param> Kernel<P> {
    /// Adds a launch to the device's work. It takes a value for each [`Val`](crate::Val), a `&Buffer` for each
    /// [`In`](crate::In) and a `&mut Buffer` for each [`InOut`](crate::InOut). Launches run in order, and a download waits
    /// for them.
    ///
    /// # Errors
    /// If the device lacks what the kernel needs, if the size of the grid overflows, or if the device fails. The
    /// interpreter also gives its reports.
    pub fn run(&self, device: &Device, arguments: P::Argument<'_>) -> Result<()> {
        let mut launch = Launch::default();
        P::bind(arguments, &mut launch);
        launch.finish(&self.program)?;
        device.launch(&self.program, &launch.buffers, &launch.words, self.program.groups(&launch.words)?)
    }
}

/// Exports. The entry point is `main`, and buffers are in set 0 in the order of the parameters. The block of
/// [`Arguments`] has each scalar in that order, and then each buffer's length. A `bool` or an `f16` takes four bytes.
impl<P> Kernel<P> {
    pub fn name(&self) -> &str {
        &self.program.name
    }

    /// What a device must have.
    pub fn needs(&self) -> Capabilities {
        self.program.needs()
    }

    /// Whether it was written with a loop. An older lavapipe ends an invocation's loops after 65,535 rounds in all.
    pub fn has_loop(&self) -> bool {
        self.program.has_loop()
    }

    /// The optimised kernel as SPIR-V 1.3, for Vulkan 1.1.
    ///
    /// # Errors
    /// If it is past a limit of SPIR-V's.
    pub fn to_spirv(&self, arguments: Arguments) -> Result<Vec<u32>> {
        self.program.spirv(arguments, None)
    }

    /// The optimised kernel as WGSL.
    ///
    /// # Errors
    /// If WGSL cannot express it.
    pub fn to_wgsl(&self, arguments: Arguments) -> Result<String> {
        self.program.strict_wgsl(arguments)
    }

    /// The optimised kernel in the IR's text form.
    pub fn to_text(&self) -> String {
        self.program.text()
    }
}

impl<P> Clone for Kernel<P> {
    fn clone(&self) -> Self {
        Kernel { program: Arc::clone(&self.program), params: PhantomData }
    }
}

impl<P> fmt::Debug for Kernel<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Kernel").field(&self.name()).finish()
    }
}
