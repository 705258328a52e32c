//! Refuses the qualifiers that restrict a driver, and that naga's IR has no place for.

use planish_ir::{Marks, Module, Op, Value, View};
use planish_spec::{Decoration, MemoryAccess, StorageClass};

use super::Survey;
use crate::error::{Result, lacks};

pub fn check(ir: &Module, functions: &[usize], survey: &Survey) -> Result<()> {
    let globals = &ir.globals;
    for variable in globals.iter().filter(|variable| survey.used.contains(variable)) {
        let has = |decoration: u32| globals.decoration(variable, decoration).is_some();
        let is_handle = globals.literals(variable) == [StorageClass::UniformConstant];
        if is_handle && (has(Decoration::Coherent) || has(Decoration::Volatile)) {
            let name = globals.notes.describe(globals[variable].origin, "with no name");
            return Err(lacks(format!("a coherent or volatile image ({name})")));
        }
    }
    for view in functions.iter().map(|&index| ir.view(index)) {
        view.body.iter().try_for_each(|at| check_instruction(view, at))?;
    }
    Ok(())
}

fn check_instruction(view: View, at: Value) -> Result<()> {
    if view.marks(at).contains(Marks::PRECISE) {
        return Err(lacks("`precise` arithmetic, or an instruction's own float mode"));
    }
    let hints = MemoryAccess::Aligned | MemoryAccess::Nontemporal;
    match (view.op(at), view.literals(at)) {
        (Op::Load | Op::Store | Op::CopyMemory, &[mask, ..]) if mask & !hints != 0 => {
            Err(lacks("a volatile or coherent access under the Vulkan memory model"))
        }
        _ => Ok(()),
    }
}
