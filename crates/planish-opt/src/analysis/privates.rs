//! Which `Private` variables a function may treat as its own.

use planish_ir::opcodes::is_chain;
use planish_ir::{Code, FunctionId, Functions, Globals, Module, Op, Value};
use planish_spec::{Decoration, StorageClass};
use rustc_hash::FxHashSet;

#[inline]
pub fn is_private(globals: &Globals, value: Value) -> bool {
    !value.is_local()
        && globals[value].op == Op::Variable
        && globals.literals(value) == [StorageClass::Private]
        && globals.decoration(value, Decoration::LinkageAttributes).is_none()
}

/// The private variables that an entry point's body uses and nothing that it calls does. An entry
/// point runs once, so these live exactly as long as its own variables. Any other function must leave
/// their values for its next call.
pub fn owned(globals: &Globals, functions: &Functions, body: &Code) -> Vec<Value> {
    let (mut seen, mut foreign) = (FxHashSet::default(), FxHashSet::default());
    let mut owned = Vec::new();
    let mut pending = vec![body];
    while let Some(code) = pending.pop() {
        for &operand in code.insts().iter().flat_map(|inst| code.values_of(inst)).filter(|operand| !operand.is_local())
        {
            if let Some(callee) = globals.as_function(operand) {
                if !functions[callee].is_defined() {
                    // It may call back into any function that we export.
                    return Vec::new();
                }
                if seen.insert(operand) {
                    pending.push(&functions[callee].body);
                }
            } else if is_private(globals, operand) && !std::ptr::eq(code, body) {
                foreign.insert(operand);
            } else if is_private(globals, operand) && seen.insert(operand) {
                owned.push(operand);
            }
        }
    }
    owned.retain(|variable| !foreign.contains(variable));
    owned.sort_unstable();
    owned
}

/// The private variables that these functions do nothing with but store to.
pub fn never_read(module: &Module, functions: &[FunctionId]) -> FxHashSet<Value> {
    let globals = &module.globals;
    let mut unread: FxHashSet<Value> = globals.iter().filter(|&global| is_private(globals, global)).collect();
    for &index in functions {
        if unread.is_empty() {
            break;
        }
        let view = module.view(index);
        for user in view.body.iter() {
            for (position, &operand) in view.values(user).iter().enumerate() {
                // The base of a longer chain counts as read, so that no chain is too long to trace.
                let harmless =
                    position == 0 && (view.op(user) == Op::Store || (is_chain(view.op(user)) && !operand.is_local()));
                if !harmless && globals.storage_class(view.ty(operand)) == Some(StorageClass::Private) {
                    unread.remove(&view.place(operand).root);
                }
            }
        }
    }
    unread
}
