//! What passes know. Nothing here changes code.

pub mod alias;
pub mod built_ins;
pub mod calls;
pub mod demand;
pub mod induction;
pub mod leaves;
pub mod opcodes;
pub mod pressure;
pub mod privates;
pub mod range;
pub mod speculation;
pub mod summary;
pub mod survey;
pub mod tally;

use planish_ir::{Code, Op, Value, View};

/// How many operands name each value of a body.
pub fn use_counts(body: &Code) -> Vec<u32> {
    let mut counts = vec![0; body.len()];
    for operand in body.iter().flat_map(|at| body.values(at)).filter(|operand| operand.is_local()) {
        counts[operand.index()] += 1;
    }
    counts
}

/// What `value` is at an exit that passes `arguments` for its construct's `results`.
pub fn at_exit(value: Value, results: &[Value], arguments: &[Value]) -> Value {
    results.iter().position(|&result| result == value).map_or(value, |index| arguments[index])
}

/// Whether some construct yields a pointer, an image or another value that cannot be undefined or
/// chosen by a phi. The exits of such a function must stay as they are.
pub fn has_rigid_results(view: View) -> bool {
    let mut code = view.body.insts().iter().skip_while(|inst| inst.op == Op::Param);
    code.any(|inst| inst.op == Op::Param && !view.globals.is_first_class(inst.ty))
}

/// About how many SPIR-V instructions an instruction of the IR is written as.
pub fn weight(op: Op) -> usize {
    match op {
        Op::Loop => 3,
        Op::Block | Op::Switch => 2,
        Op::Else => 0,
        _ => 1,
    }
}
