//! Write GPU kernels in Rust, and run them on any device.
//!
//! ```
//! use planish_gpu::prelude::*;
//!
//! let saxpy = kernel("saxpy", |a: Val<f32>, x: In<f32>, y: InOut<f32>| {
//!     for_each(y.len(), |i| y.set(i, a * x.at(i) + y.at(i)));
//! })?;
//!
//! let device = Device::best()?;
//! let (x, mut y) = (device.upload(&[1.0, 2.0])?, device.upload(&[10.0, 20.0])?);
//! saxpy.run(&device, (2.0, &x, &mut y))?;
//! assert_eq!(y.download()?, [12.0, 24.0]);
//! # Ok::<(), planish_gpu::Error>(())
//! ```
//!
//! The closure runs once, on the host, and what it does with its [`Val`]s is recorded as the kernel. So Rust's own `if`
//! and `for` choose and repeat code as the kernel is built, and [`if_`] and [`for_`] do so as it runs. A helper is an
//! ordinary Rust function on `Val`s.
//!
//! | to | use |
//! | --- | --- |
//! | say who runs | [`for_each`], [`for_each_2d`], [`for_each_group`] |
//! | compute | [`Val`], [`val`], [`vec2`], [`vec3`], [`vec4`], [`derive(Data)`](macro@Data) |
//! | keep state | [`var`], [`Local`], [`Shared`], [`Table`], and the buffers [`In`] and [`InOut`] |
//! | branch and loop | [`if_`], [`if_else`], [`match_`], [`while_`], [`loop_`], [`for_`], [`for_step`], [`block`] |
//! | work together | [`barrier`], the atomics of [`Array`], [`subgroup`] |
//! | keep code as a call | [`function`] |
//! | run, or export | [`Kernel`], [`Device`], [`Buffer`] |

mod capabilities;
mod data;
mod device;
mod error;
mod kernel;
mod language;
mod program;
mod record;
mod tuples;

pub use capabilities::{Capabilities, Features};
pub use data::{
    Bitwise, Data, Float, HasBits, Integer, Kind, Layout, Number, Primitive, Scalar, Signed, Transcendental, Unsigned,
    Vec2, Vec3, Vec4, Vector, Word,
};
pub use device::{Buffer, Choice, Device, DeviceKind, Info, Interpreter, Language, Pick, WgpuContext};
pub use error::{Error, Mistake, Result};
pub use half::f16;
pub use kernel::{Kernel, KernelBody, Launch, Param, kernel};
pub use language::*;
/// Lets a struct of [`Data`](trait@Data) be one too.
///
/// For a `Particle` it also declares `ParticleFields`, which has a [`Val`] for each field. [`Val::fields`] takes a value
/// apart into one, and one can be given wherever a value is wanted.
///
/// ```
/// use planish_gpu::prelude::*;
///
/// #[derive(Clone, Copy, Data)]
/// struct Particle {
///     position: Vec3<f32>,
///     velocity: Vec3<f32>,
/// }
///
/// kernel("step", |dt: Val<f32>, particles: InOut<Particle>| {
///     for_each(particles.len(), |i| {
///         let p = particles.at(i).fields();
///         particles.set(i, ParticleFields { position: p.position + p.velocity * dt, ..p });
///     });
/// })?;
/// # Ok::<(), planish_gpu::Error>(())
/// ```
pub use planish_derive::Data;
pub use program::Arguments;
pub use wgpu;

/// All that a kernel and its launch need.
pub mod prelude {
    pub use crate::language::*;
    pub use crate::{
        Bitwise, Buffer, Data, Device, Float, HasBits, Integer, Kernel, Number, Primitive, Scalar, Signed,
        Transcendental, Unsigned, Vec2, Vec3, Vec4, Vector, Word, f16, kernel,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/kernels.md")]
struct Guide;
