//! Building kernels for a particular device, and keeping them with it.

use std::hash::Hash;

use super::{Kernel, KernelBody, Param, kernel};
use crate::device::Device;
use crate::error::Result;

impl Device {
    /// As [`kernel`], and also finds what this device lacks.
    ///
    /// # Errors
    /// [`Error::Mistake`](crate::Error::Mistake) names the first line that is wrong or needs too much.
    #[track_caller]
    pub fn kernel<S, B: KernelBody<S>>(&self, name: &str, body: B) -> Result<Kernel<B::Params>> {
        let kernel = kernel(name, body)?;
        kernel.program.check(&self.info().name, &self.info().capabilities)?;
        Ok(kernel)
    }

    /// The kernel that `build` makes of `key`. It is built once, and kept for as long as the device. So a generic function
    /// can launch a kernel of its own without building it at each call.
    ///
    /// ```
    /// # use planish_gpu::prelude::*;
    /// fn double<T: Number>(x: &mut Buffer<T>) -> planish_gpu::Result<()> {
    ///     let device = x.device().clone();
    ///     let build = |_: &()| kernel("double", |x: InOut<T>| for_each(x.len(), |i| x.set(i, x.at(i) + x.at(i))));
    ///     device.cached((), build)?.run(&device, x)
    /// }
    /// ```
    ///
    /// The kernel must depend on nothing but the key and the types. So it does not compile if `build` captures a value:
    ///
    /// ```compile_fail,E0080
    /// # use planish_gpu::prelude::*;
    /// let n = 3;
    /// Device::best()?.cached((), move |_| kernel("set", |x: InOut<u32>| x.set(0, n)))?;
    /// # Ok::<(), planish_gpu::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of `build`.
    pub fn cached<K, P, B>(&self, key: K, build: B) -> Result<Kernel<P>>
    where
        K: Hash + Eq + Send + 'static,
        P: Param,
        B: FnOnce(&K) -> Result<Kernel<P>> + 'static,
    {
        const {
            assert!(
                size_of::<B>() == 0,
                "a cached kernel cannot capture a value: make it an argument, or part of the key"
            )
        };
        if let Some(kernel) = self.cache().with_map::<B, K, Kernel<P>, _>(|kernels| kernels.get(&key).cloned()) {
            return Ok(kernel);
        }
        let kernel = build(&key)?;
        Ok(self.cache().with_map::<B, K, Kernel<P>, _>(|kernels| kernels.entry(key).or_insert(kernel).clone()))
    }
}
