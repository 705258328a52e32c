//! Computes specialisation constants from their operands. Some of those may still be specialisable.

use planish_ir::{Code, Globals, Inst, Op, Shape, Type, Value, Values, View, check_instruction};

/// SPIR-V has no room for a composite with more.
const MAX_MEMBERS: u32 = 65_532;

/// The global that stands for a `SpecConstantOp` or a specialisable composite, if there is a simpler one.
pub fn global(globals: &mut Globals, inst: Inst, values: &[Value], literals: &[u32]) -> Option<Value> {
    match inst.op {
        Op::SpecConstantOp => {
            let (&op, literals) = literals.split_first()?;
            operation(globals, inst.with_op(Op(op as u16)), values, literals)
        }
        _ if !values.iter().all(|&member| is_fixed(globals, member)) => None,
        Op::SpecConstantComposite => Some(globals.composite(inst.ty, values)),
        _ => Some(globals.intern(inst.with_op(Op::ConstantCompositeReplicateEXT), values, &[])),
    }
}

fn is_fixed(globals: &Globals, value: Value) -> bool {
    globals.is_constant(value) || matches!(globals[value].op, Op::Undef | Op::ConstantCompositeReplicateEXT)
}

fn operation(globals: &mut Globals, inst: Inst, values: &[Value], literals: &[u32]) -> Option<Value> {
    // The reader has not checked the types, and an index may have fallen outside its array.
    let mut code = Code::default();
    let at = code.push(inst, values, literals);
    check_instruction(View::new(globals, &code), at).ok()?;
    match (inst.op, values) {
        (Op::CompositeExtract, &[whole]) => {
            literals.iter().try_fold(whole, |whole, &index| member(globals, whole, index))
        }
        (Op::CompositeInsert, &[part, whole]) => insert(globals, part, whole, literals),
        (Op::VectorShuffle, &[first, second]) => {
            let (mut both, element) = (members(globals, first)?, globals.scalar_type(inst.ty));
            both.extend(members(globals, second)?);
            let pick = |&index: &u32| both.get(index as usize).copied().unwrap_or_else(|| globals.undef(element));
            let picked: Values = literals.iter().map(pick).collect();
            Some(composite(globals, inst.ty, &picked))
        }
        (Op::Select, &[condition, yes, no]) if globals.as_bool(condition).is_some() => {
            Some(if globals.as_bool(condition)? { yes } else { no })
        }
        (Op::LogicalAnd | Op::LogicalOr, &[a, b]) if globals.shape(inst.ty) == Shape::Bool => {
            let (known, other) = if globals.is_constant(a) { (a, b) } else { (b, a) };
            Some(if globals.as_bool(known)? == (inst.op == Op::LogicalOr) { known } else { other })
        }
        _ => arithmetic(globals, inst, values, literals),
    }
}

/// The result of an instruction whose operands are all constants.
#[inline]
pub fn arithmetic(globals: &mut Globals, inst: Inst, values: &[Value], literals: &[u32]) -> Option<Value> {
    let is_known = values.iter().all(|&value| globals.is_constant(value)) && literals.is_empty() && !values.is_empty();
    if is_known { globals.evaluate(inst, values) } else { None }
}

fn member(globals: &mut Globals, whole: Value, index: u32) -> Option<Value> {
    match globals[whole].op {
        Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
            let ty = globals.member_type(globals[whole].ty, index)?;
            globals.values(whole).first().copied().filter(|&part| globals[part].ty == ty)
        }
        _ => globals.constant_member(whole, index),
    }
}

fn members(globals: &mut Globals, whole: Value) -> Option<Values> {
    let count = globals.member_count(globals[whole].ty).filter(|&count| count <= MAX_MEMBERS)?;
    (0..count).map(|index| member(globals, whole, index)).collect()
}

fn insert(globals: &mut Globals, part: Value, mut whole: Value, path: &[u32]) -> Option<Value> {
    let mut levels = Vec::new();
    for &index in path {
        let (ty, members) = (globals[whole].ty, members(globals, whole)?);
        whole = *members.get(index as usize)?;
        levels.push((ty, members, index as usize));
    }
    Some(levels.into_iter().rfold(part, |part, (ty, mut members, index)| {
        members[index] = part;
        composite(globals, ty, &members)
    }))
}

fn composite(globals: &mut Globals, ty: Type, members: &[Value]) -> Value {
    let is_known = members.iter().all(|&member| is_fixed(globals, member));
    globals.intern(
        Inst::new(if is_known { Op::ConstantComposite } else { Op::SpecConstantComposite }, ty),
        members,
        &[],
    )
}
