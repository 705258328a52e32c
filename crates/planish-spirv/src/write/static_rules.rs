//! Keeps constants from breaking the rules that are checked without running the code.
//!
//! Folding can leave an index that is out of bounds, or a divisor of zero, in code that never runs. As a run-time value
//! that was harmless. As a constant, the validator or the next compiler rejects it, so it is read from a variable.

use planish_ir::{Code, Editor, Globals, Inst, Op, Shape, Type, Value, View};
use planish_spec::arith::sign_extend;
use planish_spec::binary::Version;
use planish_spec::{ExecutionMode, StorageClass};

/// The lowest limits on a mesh's vertices and primitives, over all entry points.
#[derive(Clone, Copy)]
pub struct MeshLimits([u64; 2]);

impl MeshLimits {
    pub fn of(directives: &Code) -> MeshLimits {
        let least = |wanted: u32| {
            let limit = |at: Value| match (directives[at].op, directives.literals(at)) {
                (Op::ExecutionMode, &[mode, limit]) if mode == wanted => Some(u64::from(limit)),
                _ => None,
            };
            directives.iter().filter_map(limit).min().unwrap_or(u64::MAX)
        };
        MeshLimits([ExecutionMode::OutputVertices, ExecutionMode::OutputPrimitivesEXT].map(least))
    }
}

pub fn hide_violations(globals: &mut Globals, body: &mut Code, mesh: MeshLimits) {
    let mut violations = Vec::new();
    let view = View::new(globals, body);
    for at in body.select(|_, inst| has_rule(inst.op)) {
        find_violations(view, at, mesh, |position| violations.push((at, position)));
    }
    let mut editor = Editor::new(body);
    for (at, position) in violations {
        let constant = editor.values(at)[position];
        let (ty, class) = (globals[constant].ty, StorageClass::Function);
        let variable = editor.insert(at, Inst::new(Op::Variable, globals.pointer_type(class, ty)), &[], &[class]);
        editor.insert(at, Inst::untyped(Op::Store), &[variable, constant], &[]);
        let hidden = editor.insert(at, Inst::new(Op::Load, ty), &[variable], &[]);
        editor.set_operand(at, position, hidden);
    }
    editor.finish();
}

#[inline(always)]
fn has_rule(op: Op) -> bool {
    matches!(op, Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain)
        | matches!(op, Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR)
        | matches!(op, Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR)
        | matches!(op, Op::VectorExtractDynamic | Op::VectorInsertDynamic | Op::SetMeshOutputsEXT)
        | matches!(op, Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod)
        | matches!(op, Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic)
        | matches!(op, Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract)
        | matches!(op, Op::UClamp | Op::SClamp | Op::FClamp | Op::NClamp | Op::GroupNonUniformQuadBroadcast)
}

/// Reports the position of each operand that is a constant which the instruction may not have.
fn find_violations(view: View, at: Value, MeshLimits(mesh): MeshLimits, mut report: impl FnMut(usize)) {
    let (globals, values) = (view.globals, view.values(at));
    let width = || globals.int_width(globals.scalar_type(view.ty(at))).map_or(u64::MAX, u64::from);
    let lanes = || globals.member_count(view.ty(values[0])).map_or(u64::MAX, u64::from);
    let pointee = || globals.pointee(view.ty(values[0])).unwrap_or(Type::NONE);
    let mut check = |position: usize, is_wrong: &dyn Fn(u64) -> bool| {
        if values.get(position).is_some_and(|&value| components(globals, value).any(is_wrong)) {
            report(position);
        }
    };
    match view.op(at) {
        Op::AccessChain | Op::InBoundsAccessChain => check_indices(view, at, pointee(), 1, report),
        Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => {
            check_indices(view, at, Type(values[0]), 2, report)
        }
        op @ (Op::PtrAccessChain
        | Op::InBoundsPtrAccessChain
        | Op::UntypedPtrAccessChainKHR
        | Op::UntypedInBoundsPtrAccessChainKHR) => {
            let is_typed = matches!(op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain);
            let (ty, element) = if is_typed { (pointee(), 1) } else { (Type(values[0]), 2) };
            check(element, &|offset| offset != 0 && globals.is_block(ty));
            check_indices(view, at, ty, element + 1, report);
        }
        Op::VectorExtractDynamic => check(1, &|index| index >= lanes()),
        Op::VectorInsertDynamic => check(2, &|index| index >= lanes()),
        Op::SetMeshOutputsEXT => {
            check(0, &|count| count > mesh[0]);
            check(1, &|count| count > mesh[1]);
        }
        // Before SPIR-V 1.5 it has to be a constant, so it is the one that the input had.
        Op::GroupNonUniformQuadBroadcast if globals.features.version >= Version::new(1, 5) => {
            check(2, &|lane| lane > 3)
        }
        Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod => check(1, &|divisor| divisor == 0),
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => {
            check(1, &|amount| amount >= width())
        }
        Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract => {
            if let Some(offset) = globals.as_int(values[values.len() - 2]) {
                check(values.len() - 1, &|count| offset.saturating_add(count) > width());
            }
        }
        Op::UClamp | Op::SClamp | Op::FClamp | Op::NClamp if are_bounds_crossed(view, at) => report(2),
        _ => {}
    }
}

/// Checks the indices of an access chain into `ty`, the first of which is its operand number `first`.
#[inline]
fn check_indices(view: View, chain: Value, mut ty: Type, first: usize, mut report: impl FnMut(usize)) {
    let globals = view.globals;
    for (position, &index) in view.values(chain).iter().enumerate().skip(first) {
        let bits = globals.as_int(index);
        if let (Some(bits), false) = (bits, globals.shape(ty) == Shape::Struct) {
            let is_negative = globals.int_width(globals[index].ty).is_some_and(|width| sign_extend(bits, width) < 0);
            if is_negative || globals.member_count(ty).is_some_and(|count| bits >= count.into()) {
                report(position);
            }
        }
        ty = globals.member_type(ty, bits.unwrap_or(0) as u32).unwrap_or(Type::NONE);
    }
}

fn are_bounds_crossed(view: View, clamp: Value) -> bool {
    let &[_, low, high] = view.values(clamp) else { return false };
    let (Shape::Int { width, .. } | Shape::Float { width }) = view.globals.scalar_shape(view.ty(clamp)) else {
        return false;
    };
    let key = |bits: u64| match (view.op(clamp), sign_extend(bits, width.into())) {
        (Op::UClamp, _) => i128::from(bits),
        (Op::SClamp, signed) | (_, signed @ 0..) => i128::from(signed),
        // A float has a sign and a magnitude.
        _ => -i128::from(bits & (u64::MAX >> (65 - width))),
    };
    components(view.globals, low).zip(components(view.globals, high)).any(|(low, high)| key(low) > key(high))
}

/// The bits of a constant scalar, or of each component of a constant vector. Any other value has none.
fn components(globals: &Globals, value: Value) -> impl Iterator<Item = u64> {
    let is_composite = globals.is_constant(value) && globals[value].op == Op::ConstantComposite;
    let members = if is_composite { globals.values(value) } else { &[] };
    let whole = if members.is_empty() { globals.as_splat(value) } else { None };
    // An undefined value is written as zero.
    let zero = if globals.is_undef(value) { Some(0) } else { None };
    whole.or(zero).into_iter().chain(members.iter().map(|&member| globals.as_bits(member).unwrap_or(0)))
}
