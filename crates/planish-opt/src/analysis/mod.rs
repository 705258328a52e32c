//! What passes know. Nothing here changes code.

pub mod alias;
pub mod buffer_types;
pub mod built_ins;
pub mod calls;
pub mod counter_bounds;
pub mod demand;
pub mod effect_map;
pub mod induction;
pub mod leaves;
pub mod parts;
pub mod poison;
pub mod pressure;
pub mod privates;
pub mod range;
pub mod speculation;
pub mod summary;

pub use planish_ir::exits::{at_exit, has_rigid_results};
use planish_ir::opcodes::is_chain;
use planish_ir::{Code, Construct, Op, Structure, Value, ValueMap, Values};

/// How many operands name each value of a body.
pub fn use_counts(body: &Code) -> Vec<u32> {
    let mut counts = ValueMap::new(body, 0_u32);
    for inst in body.insts() {
        body.visit_padded(inst, |operand| counts[operand] = counts[operand].wrapping_add(1));
    }
    counts.into_vec()
}

/// The loops that are inside no other, in order.
pub fn outermost_loops(body: &Code, structure: &Structure) -> Vec<Construct> {
    let mut loops: Vec<Construct> = Vec::new();
    for construct in structure.in_order().filter(|&construct| body[construct].op == Op::Loop) {
        if loops.last().is_none_or(|&last| structure.end(last) < construct) {
            loops.push(construct);
        }
    }
    loops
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

/// All the indices of a pointer, from its variable on.
#[inline]
pub fn indices_of(body: &Code, mut pointer: Value) -> Values {
    let mut path = Values::new();
    while pointer.is_local() && is_chain(body[pointer].op) {
        body.values(pointer)[1..].iter().rev().for_each(|&index| path.push(index));
        pointer = body.values(pointer)[0];
    }
    path.reverse();
    path
}
