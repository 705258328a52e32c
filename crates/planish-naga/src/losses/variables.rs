//! Checks that a target keeps each buffer's qualifiers, and puts its parts where the module has them.

use naga::proc::{Alignment, Layouter};
use naga::{AddressSpace, GlobalVariable, Handle, MemoryDecorations, Module, Type, TypeInner, VectorSize};
use rustc_hash::FxHashMap;

use crate::Target;
use crate::bridge::MAX_DEPTH;
use crate::error::{Result, lacks};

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
        if depth > MAX_DEPTH {
            return Err(format!("types nested over {MAX_DEPTH} deep"));
        }
        // A uniform buffer has rows of 16 bytes, except in MSL.
        let min_alignment = if is_uniform && self.target != Target::Msl { Alignment::SIXTEEN } else { Alignment::ONE };
        let own = Layout { alignment: self.layouter[ty].alignment, size: self.layouter[ty].size };
        let layout = match self.module.types[ty].inner {
            TypeInner::Matrix { rows, .. } if self.target == Target::Glsl && own.alignment < min_alignment => {
                return Err(format!("a matrix of {} rows in a uniform buffer", rows as u8));
            }
            // naga splits only a matrix of two rows into its columns.
            TypeInner::Matrix { rows, .. }
                if self.target == Target::Hlsl && own.alignment < min_alignment && rows != VectorSize::Bi =>
            {
                return Err(format!("a 16-bit matrix of {} rows in a constant buffer", rows as u8));
            }
            TypeInner::Array { base, stride, .. } => {
                let element = self.implied(base, is_uniform, depth + 1)?;
                let alignment = element.alignment.max(min_alignment);
                if stride != alignment.round_up(element.size) {
                    return Err(format!("an array of {}-byte elements with a stride of {stride}", element.size));
                }
                Layout { alignment, ..own }
            }
            TypeInner::Struct { ref members, .. } => {
                let (mut end, mut alignment) = (0, min_alignment);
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
    let (size, scalar) = match *member {
        TypeInner::Scalar(scalar) => (None, scalar),
        TypeInner::Vector { size, scalar } | TypeInner::Matrix { rows: size @ VectorSize::Bi, scalar, .. } => {
            (Some(size), scalar)
        }
        // Anything else starts a row.
        _ => return Alignment::SIXTEEN.round_up(offset),
    };
    let (words, width) = (offset.saturating_sub(end) / 4, u32::from(scalar.width));
    let start = if words > 0 { end.next_multiple_of(4) + 4 * words } else { end }.next_multiple_of(width);
    if start % 16 + width * size.map_or(1, u32::from) > 16 { start.next_multiple_of(16) } else { start }
}
