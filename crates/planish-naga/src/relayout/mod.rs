//! Gives SPIR-V's buffers types that have the same bytes in a language that cannot state a layout.
//!
//! | in SPIR-V | becomes |
//! | --- | --- |
//! | a row-major matrix | its transpose |
//! | a matrix with another stride | an array of its columns |
//! | an array with a longer stride | an array of structs of that size |
//! | an array in push constants | a struct of its elements |
//! | a vector that is not aligned | a member for each component |
//! | a gap that the language would close | members called `padding` |
//!
//! `forms` chooses the types, and `accesses` converts what is loaded and stored. What still does not fit is refused later.

mod accesses;
mod forms;

use planish_ir::{FunctionId, Inst, Module, Op, Type};
use planish_spec::{Decoration, StorageClass};
use rustc_hash::FxHashMap;

use crate::Target;
use crate::error::Result;
use forms::{Form, Forms, Rules};

pub fn run(module: &mut Module, functions: &[FunctionId], target: Target) -> Result<()> {
    let (globals, mut forms, mut roots) = (&mut module.globals, Forms::default(), FxHashMap::default());
    let declared = globals.iter();
    for variable in globals.iter() {
        let inst = globals[variable];
        let (Op::Variable, Some(class), Some(ty)) = (inst.op, globals.storage_class(inst.ty), globals.pointee(inst.ty))
        else {
            continue;
        };
        let block = if globals[ty.0].op == Op::TypeStruct { ty } else { globals.member_type(ty, 0).unwrap_or(ty) };
        let has_rows = match class {
            StorageClass::Uniform if globals.decoration(block.0, Decoration::Block).is_some() => {
                matches!(target, Target::Glsl | Target::Hlsl)
            }
            StorageClass::PushConstant => target == Target::Hlsl,
            StorageClass::Uniform | StorageClass::StorageBuffer => false,
            _ => continue,
        };
        let (pads, lacks_arrays) = (target == Target::Glsl, class == StorageClass::PushConstant);
        let stored = forms.of_buffer(globals, ty, Rules { has_rows, pads, lacks_arrays, is_tight: false })?;
        if !matches!(*stored.form, Form::Same) {
            let replacement = Inst::new(Op::Variable, globals.pointer_type(class, stored.ty));
            let replacement = globals.declare(replacement.decorated(inst.decorations).at(inst.origin), &[], &[class]);
            roots.insert(variable, (replacement, stored.form));
        }
    }
    for &index in functions.iter().filter(|_| !roots.is_empty()) {
        accesses::convert(globals, &mut module.functions[index].body, &roots)?;
    }
    roots.keys().for_each(|&variable| globals.retire(variable));

    // No buffer has any of the other types now, so their layout does not matter.
    for ty in declared.filter(|&ty| !forms.is_stored(Type(ty))) {
        if matches!(globals[ty].op, Op::TypeStruct | Op::TypeArray) {
            let decorations =
                globals.notes.filtered(globals[ty].decorations, |op, literals| !forms::is_layout(op, literals));
            globals.set_decorations(ty, decorations);
        }
    }
    module.refresh();
    Ok(())
}
