//! Finds the structs and arrays that are built in one scope and used outside it.
//!
//! SPIRV-Cross declares such a value further out and assigns it in place, but HLSL has braces only in a declaration.
//! So the writer follows the instruction with a copy, and it is the copy that leaves the scope.

use planish_ir::{Op, Role, Structure, Value, View};

fn is_construction(view: View, value: Value) -> bool {
    value.is_local() && view.op(value) == Op::CompositeConstruct && view.globals.is_aggregate(view.ty(value))
}

/// The constructions that are loop-carried, or that leave their construct without a phi, in order.
pub fn escaping(view: View, structure: &Structure) -> Vec<Value> {
    let (body, mut found) = (view.body, Vec::new());
    if !body.find_all(Op::CompositeConstruct).any(|at| is_construction(view, at)) {
        return found;
    }
    for jump in body.select(|_, inst| Role::of(inst.op) == Role::Jump) {
        let target = body.target(jump);
        for &argument in body.arguments(jump) {
            if argument > target && is_construction(view, argument) {
                let has_phi = body[target].op == Op::If && structure.only_exit(target).is_none();
                if !has_phi {
                    found.push(argument);
                }
            }
        }
    }
    found.sort_unstable();
    found
}
