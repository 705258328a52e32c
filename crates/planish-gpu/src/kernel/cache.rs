//! Building kernels for a particular device, and keeping them with it.

use std::any::{Any, TypeId};
use std::hash::Hash;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{Kernel, KernelBody, Param, kernel};
use crate::device::Device;
use crate::error::Result;

/// For each closure that builds kernels, a map from its keys to them.
#[derive(Default)]
pub struct Cache(Mutex<FxHashMap<TypeId, Box<dyn Any + Send>>>);

impl Cache {
    fn with_kernels<B: 'static, K: Send + 'static, P: 'static, R>(
        &self,
        action: impl FnOnce(&mut FxHashMap<K, Kernel<P>>) -> R,
    ) -> R {
        let mut builders = self.0.lock();
        let new = || Box::new(FxHashMap::<K, Kernel<P>>::default()) as Box<dyn Any + Send>;
        let kernels = builders.entry(TypeId::of::<(B, K, P)>()).or_insert_with(new);
        action(kernels.downcast_mut().expect("the entry is found by its types"))
    }
}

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
        if let Some(kernel) = self.kernels().with_kernels::<B, K, P, _>(|kernels| kernels.get(&key).cloned()) {
            return Ok(kernel);
        }
        let kernel = build(&key)?;
        Ok(self.kernels().with_kernels::<B, K, P, _>(|kernels| kernels.entry(key).or_insert(kernel).clone()))
    }
}
