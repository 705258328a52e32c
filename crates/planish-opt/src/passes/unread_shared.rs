//! Removes the stores to workgroup variables that nothing reads, and so frees their memory.
//!
//! ```text
//! Store (AccessChain @keys t) x; Store (AccessChain @weights t) y          Store (AccessChain @keys t) x
//! ControlBarrier; k = Load (AccessChain @keys u)                           ControlBarrier; k = Load ..
//! ```
//!
//! Every invocation of a workgroup runs this module's code, and no other code can reach the memory. So a variable has
//! no reader if every function uses it only in plain stores, and it overlaps no other. The cost is linear.

use planish_ir::{Editor, FunctionId, Globals, Module, Op, ParamUse, Value};
use planish_spec::{Decoration, StorageClass};
use rustc_hash::FxHashSet;

use crate::analysis::calls::CallGraph;
use crate::analysis::summary::{access, trace_pointers};
use crate::context::Goal;

pub fn run(module: &mut Module, calls: &CallGraph, _: Goal) -> Vec<FunctionId> {
    let variables = never_loaded(module, calls);
    if variables.is_empty() {
        return Vec::new();
    }
    let (mut is_read, mut stores) = (vec![false; variables.len()], Vec::new());
    for &id in &calls.order {
        let view = module.view(id);
        trace_pointers(view.body, &variables, &[], |variable, user, position| {
            if view.op(user) == Op::Store && access(view, user, position) == ParamUse::WRITTEN {
                stores.push((id, variable, user));
            } else {
                is_read[variable] = true;
            }
        });
    }
    stores.retain(|&(_, variable, _)| !is_read[variable]);
    let mut changed = Vec::new();
    for stores in stores.chunk_by(|a, b| a.0 == b.0) {
        let id = stores[0].0;
        let mut editor = Editor::new(&mut module.functions[id].body);
        stores.iter().for_each(|&(_, _, store)| editor.remove(store));
        editor.finish();
        changed.push(id);
    }
    changed
}

/// The candidates, in order. Nearly every variable is loaded, which is quicker to find than all its uses.
fn never_loaded(module: &Module, calls: &CallGraph) -> Vec<Value> {
    let globals = &module.globals;
    let mut variables: FxHashSet<Value> = globals.iter().filter(|&global| stands_alone(globals, global)).collect();
    for view in calls.order.iter().map(|&id| module.view(id)) {
        if variables.is_empty() {
            return Vec::new();
        }
        for load in view.body.find_all(Op::Load) {
            variables.remove(&view.place(view.values(load)[0]).root);
        }
    }
    // Another variable may start as a pointer to it.
    for global in globals.iter().filter(|&global| !globals[global].op.is_debug_info()) {
        for operand in globals.values(global) {
            variables.remove(operand);
        }
    }
    globals.iter().filter(|global| variables.contains(global)).collect()
}

/// Whether a global is a workgroup variable whose memory has no other name. Blocks all overlay each other.
fn stands_alone(globals: &Globals, global: Value) -> bool {
    globals[global].op == Op::Variable
        && globals.literals(global) == [StorageClass::Workgroup]
        && globals.pointee(globals[global].ty).is_some_and(|ty| !globals.is_block(ty))
        && globals.decoration(global, Decoration::Aliased).is_none()
        && globals.decoration(global, Decoration::LinkageAttributes).is_none()
}
