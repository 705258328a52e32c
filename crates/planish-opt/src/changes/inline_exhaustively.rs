//! Inlines every call that an entry point or an exported function can reach.
//!
//! It is the pass `inline` without its budgets. As in `spirv-opt`, calls stay if the callee is marked
//! `DontInline`, is recursive or has no body. The cost is linear in the output, whose size is worked out first.

use planish_ir::Module;
use planish_spec::FunctionControl;

use super::ChangeError;
use super::merge_return::{merge_in, returns_through_variable};
use crate::analysis::calls::CallGraph;
use crate::passes::inline::{MOST_INSTRUCTIONS, inline_fully};

pub fn run(module: &mut Module) -> Result<(), ChangeError> {
    for function in &mut module.functions {
        if returns_through_variable(&module.globals, function) {
            merge_in(&mut module.globals, function)?;
        }
    }
    let wanted: Vec<bool> =
        module.functions.iter().map(|function| function.control & FunctionControl::DontInline == 0).collect();
    let calls = CallGraph::of(module);
    inline_fully(module, &calls, &wanted, MOST_INSTRUCTIONS).map_err(|excess| ChangeError(excess.to_string()))
}
