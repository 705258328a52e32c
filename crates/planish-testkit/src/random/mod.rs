//! Random compute shaders, whose results an optimiser must not change.
//!
//! Every shader is well defined on every input: indices are in bounds, divisors are not zero, loops
//! end, floats are exact, nothing is read before it is written, and invocations touch one another's
//! memory only between barriers. Within that, the choices lean towards the shapes that passes rewrite,
//! and towards the near misses that they must leave alone.

mod branches;
mod expressions;
mod form;
mod generator;
mod loops;
mod program;
mod source;
mod statements;
#[rustfmt::skip] // A line holds a family of templates.
mod templates;
mod trial;
mod types;

pub use form::Form;
pub use source::Source;
pub use trial::{Trial, Verdict};

/// The shader for a seed, and the form in which to test it.
pub fn generate(seed: u64) -> (Source, Form) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let form = Form::random(&mut rng);
    let mut generator = generator::Generator::new(rng);
    generator.subgroups = generator.percent(15) && form.target != "vulkan1.0";
    (generator.program(), form)
}
