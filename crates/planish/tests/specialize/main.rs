//! Specialisation, through `Options::specs` and through `Prepared`.

mod errors;
mod folding;
mod results;

use anyhow::Result;
use planish::{Options, Prepared, Spec, Step, optimize};
use planish_testkit::{compile_glsl, validate};

/// A compute shader with `out_` at binding 1, and `in_` at binding 0.
fn shader(declarations: &str, body: &str) -> String {
    format!(
        "#version 450
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(set = 0, binding = 0) readonly buffer In {{ uint in_[]; }};
        layout(set = 0, binding = 1) buffer Out {{ uint out_[]; }};
        {declarations}
        void main() {{ {body} }}"
    )
}

fn compile(declarations: &str, body: &str) -> Vec<u32> {
    compile_glsl(&shader(declarations, body)).unwrap()
}

fn specs(text: &str) -> Vec<Spec> {
    text.split_whitespace().map(|spec| spec.parse().unwrap()).collect()
}

fn with_specs(specs: &[Spec], steps: &[Step]) -> Options {
    let mut options = Options::default();
    (options.specs, options.steps) = (specs.to_vec(), steps.to_vec());
    options
}

/// A valid variant by each way of making one: unoptimised, optimised, and from a [`Prepared`].
fn variants(module: &[u32], specs: &[Spec]) -> Result<[Vec<u32>; 3]> {
    let variants = [
        optimize(module, &with_specs(specs, &[]))?.words,
        optimize(module, &with_specs(specs, &[Step::Optimize]))?.words,
        Prepared::new(module)?.specialize(specs)?,
    ];
    variants.iter().try_for_each(|variant| validate(variant))?;
    Ok(variants)
}

fn open_ids(module: &[u32]) -> Vec<u32> {
    planish::spec_constants(module).unwrap().all().iter().map(|constant| constant.id).collect()
}
