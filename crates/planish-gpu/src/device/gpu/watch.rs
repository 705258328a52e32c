//! Turns the loops that an old lavapipe cuts short into an error. Each kernel that has a loop marks a buffer if that
//! happens, and the buffer is read before any result is.

use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use wgpu::BufferUsages;

use super::Gpu;
use crate::Error;
use crate::device::Info;
use crate::program::Program;

/// The oldest Mesa that is known to run every loop to its end.
const SOUND_MESA: [u32; 2] = [26, 2];
const STATUS_BYTES: u64 = 8;

pub struct LoopWatch {
    status: wgpu::Buffer,
    readback: wgpu::Buffer,
    /// A kernel's mark is its place here, counted from one. The lock is held while the status is read.
    kernels: Mutex<Vec<String>>,
    /// A watched kernel has been launched since the status was read.
    is_stale: AtomicBool,
}

fn may_cut_loops(name: &str, driver: &str) -> bool {
    let version = driver.split_once("Mesa ").map_or("", |(_, version)| version);
    name.contains("llvmpipe") && version.split('.').map_while(|part| part.parse::<u32>().ok()).lt(SOUND_MESA)
}

impl Gpu {
    /// The mark of a kernel that is about to be compiled, and the buffer to write it to, if it must be watched.
    pub(super) fn watch_for(&self, program: &Program, info: &Info) -> Result<Option<(u32, &wgpu::Buffer)>, Error> {
        if !may_cut_loops(&info.name, &info.driver) || !program.has_loop() {
            return Ok(None);
        }
        let watch = match self.watch.get() {
            Some(watch) => watch,
            None => {
                let status = self.create_buffer(STATUS_BYTES, BufferUsages::STORAGE | BufferUsages::COPY_SRC)?;
                let readback = self.create_buffer(STATUS_BYTES, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
                self.watch.get_or_init(|| LoopWatch {
                    status,
                    readback,
                    kernels: Mutex::default(),
                    is_stale: false.into(),
                })
            }
        };
        let mut kernels = watch.kernels.lock();
        kernels.push(program.name.clone());
        Ok(Some((kernels.len() as u32, &watch.status)))
    }

    /// Goes with the launch of a watched kernel, under the lock on the state.
    pub(super) fn expect_report(&self) {
        self.watch.get().into_iter().for_each(|watch| watch.is_stale.store(true, Ordering::Relaxed));
    }

    /// Loses the device if a loop was cut short, since any buffer may have been made from what that kernel left.
    pub(super) fn check_loops(&self) -> Result<(), Error> {
        let (Some(watch), context) = (self.watch.get(), &self.context) else { return Ok(()) };
        let kernels = watch.kernels.lock();
        let mut state = self.state.lock();
        if !watch.is_stale.swap(false, Ordering::Relaxed) {
            return Ok(());
        }
        state.batch.encoder(context).copy_buffer_to_buffer(&watch.status, 0, &watch.readback, 0, STATUS_BYTES);
        state.batch.submit_for_waiting(context)?;
        drop(state);
        let mark =
            context.read_mapped(&watch.readback, STATUS_BYTES, |bytes| <u32 as crate::Data>::read(&bytes[4..]))?;
        (mark as usize).checked_sub(1).and_then(|index| kernels.get(index)).map_or(Ok(()), |kernel| {
            Err(context.lose(format_args!(
                "it cut short the loops of the kernel `{kernel}` after 65,535 iterations in one invocation; give each \
                 invocation less to do, or use Mesa 26.2 or later"
            )))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::may_cut_loops;

    #[test]
    fn only_a_new_lavapipe_is_trusted() {
        let cuts = |driver| may_cut_loops("llvmpipe (LLVM 15.0.6, 256 bits)", driver);
        assert!(["llvmpipe Mesa 22.3.6 (LLVM 15.0.6)", "llvmpipe Mesa 26.1.9", "llvmpipe"].map(cuts) == [true; 3]);
        assert!(["llvmpipe Mesa 26.2.0 (LLVM 22.1.0)", "llvmpipe Mesa 27.0.1-devel"].map(cuts) == [false; 2]);
        assert!(!may_cut_loops("AMD Radeon RX 6800", "radv Mesa 22.3.6"));
    }
}
