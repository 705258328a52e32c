//! Leaves each entry point listing only what it uses. DXC lists every resource of a library for each of them, and
//! reflection reports what is listed. The cost is a walk of the code, and of the call graph for each entry point.

use planish_ir::{Code, FunctionId, Functions, Globals, Op, PrimaryMap, Subject, Value, Values};

use super::WriteOptions;
use super::roots::is_root;

pub fn prune(globals: &Globals, directives: &mut Code, functions: &Functions, options: WriteOptions) {
    let entry_points: Vec<Value> = directives.find_all(Op::EntryPoint).collect();
    // With one entry point, the writer already drops what it does not use.
    if entry_points.len() < 2 || options.preserve_interface {
        return;
    }
    let mentions: PrimaryMap<FunctionId, Vec<Value>> =
        functions.values().map(|function| mentioned_by(globals, &function.body)).collect();
    // For each global, the last entry point that reached it.
    let mut reached_by = vec![None; globals.len()];
    for entry_point in entry_points {
        let mut pending = vec![directives.values(entry_point)[0]];
        while let Some(global) = pending.pop() {
            if reached_by[global.index()].replace(entry_point) != Some(entry_point) {
                match globals.as_function(global) {
                    Some(index) => pending.extend(&mentions[index]),
                    None => pending.extend(globals.values(global)),
                }
            }
        }
        let stays =
            |&global: &Value| reached_by[global.index()] == Some(entry_point) || is_root(globals, global, options);
        let listed: Values = directives.values(entry_point).iter().copied().filter(stays).collect();
        directives.set_values(entry_point, &listed);
    }
}

/// The functions that a body names, and the global variables and pointers, each once.
fn mentioned_by(globals: &Globals, body: &Code) -> Vec<Value> {
    let described = body.debug_records.iter().filter_map(|each| match each.subject {
        Subject::Value(value) => Some(value),
        Subject::Lost(_) => None,
    });
    let leads_on = |&value: &Value| {
        let is_global = !value.is_local() && value != Value::NONE;
        is_global
            && matches!(globals[value].op, Op::Function | Op::Variable | Op::UntypedVariableKHR | Op::SpecConstantOp)
    };
    let operands = body.iter().flat_map(|at| body.values(at).iter().copied());
    let mut found: Vec<Value> = operands.chain(described).filter(leads_on).collect();
    found.sort_unstable();
    found.dedup();
    found
}
