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

use planish_ir::{Code, Op, Structure, Value, ValueMap, View};

/// How many operands name each value of a body.
pub fn use_counts(body: &Code) -> Vec<u32> {
    let mut counts = ValueMap::new(body, 0_u32);
    for inst in body.insts() {
        body.visit_padded(inst, |operand| counts[operand] = counts[operand].wrapping_add(1));
    }
    counts.into_vec()
}

/// The loops that are inside no other, in order.
pub fn outermost_loops(body: &Code, structure: &Structure) -> Vec<Value> {
    let mut loops: Vec<Value> = Vec::new();
    for construct in structure.in_order().filter(|&construct| body[construct].op == Op::Loop) {
        loops.extend(loops.last().is_none_or(|&last| structure.end(last) < construct).then_some(construct));
    }
    loops
}

/// What `value` is at an exit that passes `arguments` for its construct's `results`.
pub fn at_exit(value: Value, results: &[Value], arguments: &[Value]) -> Value {
    results.iter().position(|&result| result == value).map_or(value, |index| arguments[index])
}

/// Whether some construct yields a pointer, an image or another value that cannot be undefined or
/// chosen by a phi. The exits of such a function must stay as they are.
pub fn has_rigid_results(view: View) -> bool {
    let mut results = view.body.find_all(Op::Param).skip(view.body.function_params().len());
    results.any(|result| !view.globals.is_first_class(view.body[result].ty))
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
