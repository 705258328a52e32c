//! Where kernels run: a GPU through wgpu (`gpu`), or the reference interpreter (`interpreter`).
//!
//! [`Device`] and [`Buffer`] check what does not depend on the backend, and hand bytes to it.

mod buffer;
mod cache;
mod choice;
mod gpu;
mod info;
mod interop;
mod interpreter;

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use buffer::Buffer;
pub(crate) use buffer::RawBuffer;
pub use choice::{Choice, Pick};
pub use gpu::WgpuContext;
pub use info::{DeviceKind, Info, Language};
pub use interpreter::Interpreter;

use crate::Error;
use crate::program::Program;
use cache::Cache;
use gpu::Gpu;

/// Something that runs kernels and holds their buffers.
///
/// Work is done in the order in which it was asked for. Clones share everything, and threads may share them.
#[derive(Clone)]
pub struct Device(Arc<Shared>);

struct Shared {
    info: Info,
    backend: Backend,
    cache: Cache,
}

enum Backend {
    Gpu(Arc<Gpu>),
    Interpreter(Box<interpreter::Machine>),
}

impl Device {
    fn new(info: Info, backend: Backend) -> Device {
        Device(Arc::new(Shared { info, backend, cache: Cache::default() }))
    }

    /// Opens the first device of [`Device::list`] that will open, which at worst is the interpreter.
    /// [`Device::info`] tells which it is. The variable `PLANISH_DEVICE` may hold another [`Choice`].
    ///
    /// # Errors
    /// If that variable names a device that cannot be opened.
    pub fn best() -> Result<Device, Error> {
        Device::named(&std::env::var_os("PLANISH_DEVICE").unwrap_or_default().to_string_lossy())
    }

    /// Opens the device that the text of a [`Choice`] stands for, such as `"1"`, `"radeon"` or `"lavapipe,wgsl"`.
    ///
    /// # Errors
    /// If the text is not a choice, or as [`Device::open`].
    pub fn named(choice: &str) -> Result<Device, Error> {
        Device::open(&choice.parse()?)
    }

    /// The devices of this machine, best first: discrete GPUs, integrated ones, the CPU, the interpreter.
    pub fn list() -> Vec<Info> {
        let adapters = gpu::adapters().iter().map(|adapter| adapter.info(&Choice::default()));
        adapters.chain([Interpreter::default().info()]).collect()
    }

    /// Opens the first device that the choice picks and that will open.
    ///
    /// # Errors
    /// If there is none.
    pub fn open(choice: &Choice) -> Result<Device, Error> {
        let options = Interpreter { features: Interpreter::default().features - choice.without, ..Default::default() };
        // Asking for the interpreter must load no driver.
        let adapters = if choice.pick == Pick::Kind(DeviceKind::Interpreter) { &[] } else { gpu::adapters() };
        let mut first_error = None;
        for (index, adapter) in adapters.iter().enumerate() {
            let info = adapter.info(choice);
            if choice.pick.accepts(index, &info) {
                match adapter.open(choice, &info) {
                    Ok(gpu) => return Ok(Device::new(info, Backend::Gpu(Arc::new(gpu)))),
                    Err(error) => first_error = first_error.or(Some(error)),
                }
            }
        }
        if choice.pick.accepts(adapters.len(), &options.info()) {
            return Ok(Device::interpreter(options));
        }
        Err(first_error.unwrap_or_else(|| Error::NoDevice {
            wanted: choice.pick.to_string(),
            found: Device::list().into_iter().map(|info| info.name).collect(),
        }))
    }

    /// The reference interpreter. It needs no driver, and reports what a GPU would get wrong in silence.
    pub fn interpreter(options: Interpreter) -> Device {
        Device::new(options.info(), Backend::Interpreter(Box::new(interpreter::Machine::new(options))))
    }

    /// What the device is, and what it can do.
    pub fn info(&self) -> &Info {
        &self.0.info
    }

    /// Starts the work that has been asked for, and returns at once. Until then, or until a result is
    /// needed, launches are gathered into batches.
    ///
    /// # Errors
    /// If the device is lost.
    pub fn flush(&self) -> Result<(), Error> {
        self.gpu().map_or(Ok(()), |gpu| gpu.flush())
    }

    /// Returns once all the work that has been asked for is done.
    ///
    /// # Errors
    /// If the device is lost.
    pub fn wait(&self) -> Result<(), Error> {
        self.gpu().map_or(Ok(()), |gpu| gpu.wait())
    }

    /// Calls `work`, waits for what it launches, and tells how long that took on the device's own clock.
    /// Without [`Info::has_timestamps`], the host's clock is used.
    ///
    /// A kernel is compiled when it is first launched, so launch it once before you time it.
    ///
    /// # Errors
    /// That of `work`, or if the device is lost.
    pub fn time<R, E: From<Error>>(&self, work: impl FnOnce() -> Result<R, E>) -> Result<(R, Duration), E> {
        self.wait()?;
        let timer = match self.gpu() {
            Some(gpu) if self.info().has_timestamps => Some(gpu::Timer::start(gpu)?),
            _ => None,
        };
        let start = Instant::now();
        let result = work()?;
        let measured = match timer {
            Some(timer) => timer.stop()?,
            None => None,
        };
        self.wait()?;
        Ok((result, measured.unwrap_or_else(|| start.elapsed())))
    }

    /// The bytes that dropped buffers have left for new ones to use.
    pub fn pooled_bytes(&self) -> u64 {
        self.gpu().map_or(0, |gpu| gpu.pooled_bytes())
    }

    /// Waits for the device, and gives the [pooled memory](Device::pooled_bytes) back to the driver.
    ///
    /// # Errors
    /// If the device is lost.
    pub fn trim(&self) -> Result<(), Error> {
        self.gpu().map_or(Ok(()), |gpu| gpu.trim())
    }

    /// Runs a kernel whose arguments have the types that it declares.
    pub(crate) fn launch(
        &self,
        program: &Arc<Program>,
        buffers: &[&RawBuffer],
        words: &[u32],
        groups: [u32; 2],
    ) -> Result<(), Error> {
        for (index, (buffer, slot)) in buffers.iter().zip(&program.buffers).enumerate() {
            buffer.check_is_on(self)?;
            // Kernels declare their buffers `Restrict`.
            let mut earlier = buffers[..index].iter().zip(&program.buffers);
            if earlier.any(|(other, other_slot)| (slot.writable || other_slot.writable) && buffer.overlaps(other)) {
                return Err(Error::AliasedBuffer { operation: format!("kernel `{}`", program.name) });
            }
        }
        let launch = Launch { program, words, groups, info: self.info() };
        match &self.0.backend {
            Backend::Gpu(gpu) => gpu.launch(&launch, buffers.iter().filter_map(|buffer| buffer.on_gpu()).collect()),
            Backend::Interpreter(machine) => {
                machine.launch(&launch, buffers.iter().filter_map(|buffer| buffer.on_interpreter()).collect())
            }
        }
    }

    pub(crate) fn cache(&self) -> &Cache {
        &self.0.cache
    }

    fn gpu(&self) -> Option<&Arc<Gpu>> {
        match &self.0.backend {
            Backend::Gpu(gpu) => Some(gpu),
            Backend::Interpreter(_) => None,
        }
    }
}

/// What a backend needs to run a kernel, besides its buffers.
struct Launch<'a> {
    program: &'a Arc<Program>,
    words: &'a [u32],
    groups: [u32; 2],
    info: &'a Info,
}

/// A device equals its clones, and no other that was opened on the same hardware.
impl PartialEq for Device {
    fn eq(&self, other: &Device) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Device {}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.info().fmt(f)
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Device({self})")
    }
}
