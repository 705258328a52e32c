//! Refuses what naga's writers for MSL, HLSL and GLSL would change without a word.

mod variables;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Binding, BuiltIn, Expression, Module, Statement, TypeInner};

pub use variables::check_variables;

use crate::error::{Error, Result, lacks, with_causes};
use crate::{Target, operands, types};

pub fn check(module: &Module, target: Target) -> Result<()> {
    if module.special_types.external_texture_params.is_some() {
        return Err(lacks("an external texture"));
    }
    check_variables(module, target)?;
    let capabilities = match target {
        Target::Wgsl => Capabilities::all(),
        Target::Msl => naga::back::msl::supported_capabilities(),
        Target::Hlsl => naga::back::hlsl::supported_capabilities(),
        Target::Glsl => naga::back::glsl::supported_capabilities() - Capabilities::SHADER_INT16,
    };
    if let Err(error) = Validator::new(ValidationFlags::all(), capabilities).validate(module) {
        return Err(lacks(format!("a feature of this shader: {}", with_causes(error.as_inner()))));
    }
    if target == Target::Glsl && has_built_in(module, BuiltIn::SampleMask) {
        return Err(lacks("the sample mask"));
    }
    if target == Target::Glsl && operands::functions(module).any(|function| samples_depth_plainly(module, function)) {
        return Err(lacks("a sample of a depth texture with no comparison"));
    }
    // naga would add the constants that hold the counts to those indices.
    if target == Target::Hlsl
        && has_built_in(module, BuiltIn::NumWorkGroups)
        && (has_built_in(module, BuiltIn::VertexIndex) || has_built_in(module, BuiltIn::InstanceIndex))
    {
        return Err(lacks("the number of workgroups and a vertex or instance index in one file"));
    }
    if target == Target::Msl && operands::functions(module).any(|function| has_lone_fence(&function.body)) {
        return Err(lacks("a memory barrier that is not beside a control barrier"));
    }
    Ok(())
}

/// Whether some entry point takes or returns this built-in.
pub fn has_built_in(module: &Module, built_in: BuiltIn) -> bool {
    module.entry_points.iter().any(|entry| {
        let arguments = entry.function.arguments.iter().map(|argument| (argument.ty, &argument.binding));
        let result = entry.function.result.iter().map(|result| (result.ty, &result.binding));
        let mut bindings = arguments.chain(result).flat_map(|(ty, binding)| types::bindings(module, ty, binding));
        bindings.any(|binding| *binding == Binding::BuiltIn(built_in))
    })
}

/// Which slots MSL uses, those for sizes and immediates included, shows only in its text.
pub fn check_metal_slots(text: &str) -> Result<()> {
    for (kind, slots) in [("buffer", 31), ("texture", 128), ("sampler", 16)] {
        let attribute = format!("[[{kind}(");
        let numbers = text.split(&attribute).skip(1).filter_map(|rest| rest.split_once(')')?.0.parse::<u32>().ok());
        if let Some(slot) = numbers.max().filter(|&slot| slot >= slots) {
            return Err(Error::Needs(format!(
                "a {kind} in slot {slot}, since Metal has {slots}: give it a lower binding"
            )));
        }
    }
    Ok(())
}

/// naga declares every depth texture as a shadow sampler.
fn samples_depth_plainly(module: &Module, function: &naga::Function) -> bool {
    function.expressions.iter().any(|(_, expression)| {
        let &Expression::ImageSample { image, depth_ref: None, .. } = expression else { return false };
        let ty = match *operands::root(&function.expressions, image) {
            Expression::GlobalVariable(variable) => module.global_variables[variable].ty,
            Expression::FunctionArgument(index) => function.arguments[index as usize].ty,
            _ => return false,
        };
        matches!(module.types[ty].inner, TypeInner::Image { class, .. } if class.is_depth())
    })
}

/// naga writes a memory barrier in MSL as a control barrier, which only uniform control flow may reach.
fn has_lone_fence(body: &naga::Block) -> bool {
    let is_lone = |block: &naga::Block| {
        let is_barrier = |it: &Statement| matches!(it, Statement::ControlBarrier(_) | Statement::MemoryBarrier(_));
        let is_fence = |it: &Statement| matches!(it, Statement::MemoryBarrier(_));
        block.split(|it| !is_barrier(it)).any(|run| !run.is_empty() && run.iter().all(is_fence))
    };
    let mut found = is_lone(body);
    operands::each_statement(body, |statement| operands::blocks(statement, |inner| found |= is_lone(inner)));
    found
}
