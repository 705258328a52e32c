//! Refuses what naga's writers for MSL, HLSL and GLSL would change without a word.

use naga::proc::{Alignment, Layouter};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{
    AddressSpace, Binding, BuiltIn, Expression, GlobalVariable, Handle, MemoryDecorations, Module, Statement, Type,
    TypeInner,
};
use rustc_hash::FxHashMap;

use crate::bridge::MOST_DEPTH;
use crate::error::{Error, Result, lacks, with_causes};
use crate::{operands, types};

/// A language that is written through naga's IR.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Target {
    /// As text, or as one of naga's modules.
    #[default]
    Wgsl,
    Msl,
    Hlsl,
    Glsl,
}

pub fn check_variables(module: &Module, target: Target) -> Result<()> {
    let mut layouter = Layouter::default();
    layouter.update(module.to_ctx()).map_err(|_| lacks("a type of this size"))?;
    let mut layouts = Layouts { module, layouter, target, checked: FxHashMap::default() };
    for (_, variable) in module.global_variables.iter() {
        let name = variable.name.as_deref().unwrap_or_default();
        check_variable(&mut layouts, variable).map_err(|feature| lacks(format!("{feature} (`{name}`)")))?;
    }
    Ok(())
}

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

/// The error is the feature that would be lost.
type Checked<T> = std::result::Result<T, String>;

fn check_variable(layouts: &mut Layouts, variable: &GlobalVariable) -> Checked<()> {
    let (target, mut ty) = (layouts.target, variable.ty);
    if target != Target::Glsl && variable.memory_decorations.contains(MemoryDecorations::VOLATILE) {
        return Err("a volatile buffer".into());
    }
    let is_uniform = match (variable.space, target) {
        (AddressSpace::Uniform, _) | (AddressSpace::Immediate, Target::Hlsl) => true,
        (AddressSpace::Storage { .. } | AddressSpace::Immediate, _) => false,
        _ => return Ok(()),
    };
    if let TypeInner::BindingArray { base, .. } = layouts.module.types[ty].inner {
        if target == Target::Hlsl {
            return Err("an array of buffers".into());
        }
        ty = base;
    }
    // HLSL reads a storage buffer by the byte, so any layout will do.
    if target != Target::Hlsl || is_uniform {
        layouts.implied(ty, is_uniform, 0)?;
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Layout {
    alignment: Alignment,
    size: u32,
}

struct Layouts<'a> {
    module: &'a Module,
    layouter: Layouter,
    target: Target,
    checked: FxHashMap<(Handle<Type>, bool), Layout>,
}

impl Layouts<'_> {
    /// The layout that the target gives a type, if its parts are then where the module has them. naga pads structs
    /// in MSL and HLSL, but not in GLSL, and gives no array a stride.
    fn implied(&mut self, ty: Handle<Type>, is_uniform: bool, depth: usize) -> Checked<Layout> {
        if let Some(&known) = self.checked.get(&(ty, is_uniform)) {
            return Ok(known);
        }
        if depth > MOST_DEPTH {
            return Err(format!("types nested over {MOST_DEPTH} deep"));
        }
        // A uniform buffer has rows of 16 bytes, except in MSL.
        let least = if is_uniform && self.target != Target::Msl { Alignment::SIXTEEN } else { Alignment::ONE };
        let own = Layout { alignment: self.layouter[ty].alignment, size: self.layouter[ty].size };
        let layout = match self.module.types[ty].inner {
            TypeInner::Matrix { rows, .. } if self.target == Target::Glsl && own.alignment < least => {
                return Err(format!("a matrix of {} rows in a uniform buffer", rows as u8));
            }
            TypeInner::Array { base, stride, .. } => {
                let element = self.implied(base, is_uniform, depth + 1)?;
                let alignment = element.alignment.max(least);
                if stride != alignment.round_up(element.size) {
                    return Err(format!("an array of {}-byte elements with a stride of {stride}", element.size));
                }
                Layout { alignment, ..own }
            }
            TypeInner::Struct { ref members, .. } => {
                let (mut end, mut alignment) = (0, least);
                for member in members {
                    let layout = self.implied(member.ty, is_uniform, depth + 1)?;
                    let implied = match self.target {
                        Target::Glsl => layout.alignment.round_up(end),
                        Target::Hlsl => in_constant_buffer(&self.module.types[member.ty].inner, end, member.offset),
                        _ => member.offset,
                    };
                    if member.offset != implied {
                        let name = member.name.as_deref().unwrap_or_default();
                        return Err(format!("the member `{name}` at offset {}", member.offset));
                    }
                    (end, alignment) = (member.offset.saturating_add(layout.size), alignment.max(layout.alignment));
                }
                if self.target == Target::Glsl { Layout { alignment, size: alignment.round_up(end) } } else { own }
            }
            _ => own,
        };
        self.checked.insert((ty, is_uniform), layout);
        Ok(layout)
    }
}

/// Where Direct3D puts a member that is meant for `offset`. naga fills the gap from `end` with whole words, and a
/// vector needs only the alignment of its scalar, so a gap of two bytes is lost.
fn in_constant_buffer(member: &TypeInner, end: u32, offset: u32) -> u32 {
    let Some((size, scalar)) = member.vector_size_and_scalar() else { return offset };
    let (words, width) = (offset.saturating_sub(end) / 4, u32::from(scalar.width));
    let start = if words > 0 { end.next_multiple_of(4) + 4 * words } else { end }.next_multiple_of(width);
    if start % 16 + width * size.map_or(1, u32::from) > 16 { start.next_multiple_of(16) } else { start }
}
