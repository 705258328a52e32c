//! Inlines every call that an entry point or an exported function can reach.
//!
//! It is the pass `inline` without its budgets. As in `spirv-opt`, calls stay if the callee is marked
//! `DontInline`, is recursive or has no body. The cost is linear in the output, whose size is worked out first.

use planish_ir::{Function, Module, PerFunction, Value};
use planish_spec::{FunctionControl, StorageClass};

use super::ChangeError;
use super::merge_return::{merge_in, returns_through_variable};
use crate::analysis::calls::CallGraph;
use crate::passes::inline::{MAX_INSTRUCTIONS, inline_fully};

pub fn run(module: &mut Module) -> Result<(), ChangeError> {
    inline(module, |_, function| function.control & FunctionControl::DontInline == 0)
}

/// Inlines only the functions that take a resource or a pointer to shared memory, so that each access names its
/// variable. Other languages need that to give the variable its type.
pub fn where_resources_are_passed(module: &mut Module) -> Result<(), ChangeError> {
    inline(module, |module, function| {
        function.params().any(|param: Value| {
            let ty = function.body[param].ty;
            match module.globals.storage_class(ty) {
                Some(class) => ![StorageClass::Function, StorageClass::Private].contains(&class),
                None => module.globals.has_handle(ty),
            }
        })
    })
}

fn inline(module: &mut Module, is_wanted: impl Fn(&Module, &Function) -> bool) -> Result<(), ChangeError> {
    let mut wanted = PerFunction::new();
    for (id, function) in &module.functions {
        wanted[id] = is_wanted(module, function);
    }
    if !wanted.values().any(|&is_wanted| is_wanted) {
        return Ok(());
    }
    for function in module.functions.values_mut() {
        if returns_through_variable(&module.globals, function) {
            merge_in(&mut module.globals, function)?;
        }
    }
    let calls = CallGraph::of(module);
    inline_fully(module, &calls, &wanted, MAX_INSTRUCTIONS).map_err(|excess| ChangeError(excess.to_string()))
}
