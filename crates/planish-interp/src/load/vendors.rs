//! The integer functions of `SPV_INTEL_shader_integer_functions2`, in terms of core instructions.

use planish_spec::Op;
use planish_spec::arith::{Scalar, mask};

use super::emitter::Emitter;
use super::{Inst, Loader, Result};
use crate::code::Term;

impl Loader<'_> {
    pub(super) fn vendor_arithmetic(&mut self, inst: &Inst<'_>) -> Result<Option<Vec<Term>>> {
        let formula: fn(&mut Emitter, Term, Term) -> Term = match inst.op {
            Op::UCountLeadingZerosINTEL => |emit, x, _| leading_zeros(emit, x),
            Op::UCountTrailingZerosINTEL => |emit, x, _| {
                let reversed = emit.unary(Op::BitReverse, x);
                leading_zeros(emit, reversed)
            },
            Op::AbsISubINTEL => |emit, x, y| distance(emit, x, y, [Op::SMax, Op::SMin]),
            Op::AbsUSubINTEL => |emit, x, y| distance(emit, x, y, [Op::UMax, Op::UMin]),
            Op::UAddSatINTEL => |emit, x, y| {
                let room = emit.unary(Op::Not, x);
                let step = emit.binary(Op::UMin, y, room);
                emit.binary(Op::IAdd, x, step)
            },
            Op::USubSatINTEL => |emit, x, y| {
                let step = emit.binary(Op::UMin, x, y);
                emit.binary(Op::ISub, x, step)
            },
            Op::IAddSatINTEL => |emit, x, y| saturate(emit, Op::IAdd, x, y),
            Op::ISubSatINTEL => |emit, x, y| saturate(emit, Op::ISub, x, y),
            Op::IAverageINTEL => |emit, x, y| average(emit, x, y, Op::ShiftRightArithmetic, false),
            Op::UAverageINTEL => |emit, x, y| average(emit, x, y, Op::ShiftRightLogical, false),
            Op::IAverageRoundedINTEL => |emit, x, y| average(emit, x, y, Op::ShiftRightArithmetic, true),
            Op::UAverageRoundedINTEL => |emit, x, y| average(emit, x, y, Op::ShiftRightLogical, true),
            Op::IMul32x16INTEL => |emit, x, y| times_low_half(emit, x, y, Op::SConvert),
            Op::UMul32x16INTEL => |emit, x, y| times_low_half(emit, x, y, Op::UConvert),
            _ => return Ok(None),
        };
        let (x, y) = (self.terms(inst, 0)?, self.terms(inst, inst.operands.len().saturating_sub(1))?);
        Ok(Some(x.iter().zip(y.iter()).map(|(&x, &y)| formula(&mut self.emit, x, y)).collect()))
    }
}

fn leading_zeros(emit: &mut Emitter, x: Term) -> Term {
    let (top, highest) = (emit.constant(x.ty, u64::from(x.ty.width() - 1)), emit.unary(Op::FindUMsb, x));
    emit.binary(Op::ISub, top, highest)
}

fn distance(emit: &mut Emitter, x: Term, y: Term, extremes: [Op; 2]) -> Term {
    let [larger, smaller] = extremes.map(|op| emit.binary(op, x, y));
    emit.binary(Op::ISub, larger, smaller)
}

/// A signed sum or difference has overflowed if it lies on the wrong side of `x`.
fn saturate(emit: &mut Emitter, op: Op, x: Term, y: Term) -> Term {
    let (result, zero, highest) = (emit.binary(op, x, y), emit.constant(x.ty, 0), mask(x.ty.width() - 1));
    let should_fall = emit.compare(if op == Op::IAdd { Op::SLessThan } else { Op::SGreaterThan }, y, zero);
    let has_fallen = emit.compare(Op::SLessThan, result, x);
    let is_exact = emit.binary(Op::LogicalEqual, should_fall, has_fallen);
    let [lowest, highest] = [!highest, highest].map(|bits| emit.constant(x.ty, bits));
    let limit = emit.select(should_fall, lowest, highest);
    emit.select(is_exact, result, limit)
}

/// The common bits count whole and the others half, so nothing overflows.
fn average(emit: &mut Emitter, x: Term, y: Term, shift: Op, rounds_up: bool) -> Term {
    let differing = emit.binary(Op::BitwiseXor, x, y);
    let half = emit.with_bits(shift, differing, 1);
    let base = emit.binary(if rounds_up { Op::BitwiseOr } else { Op::BitwiseAnd }, x, y);
    emit.binary(if rounds_up { Op::ISub } else { Op::IAdd }, base, half)
}

fn times_low_half(emit: &mut Emitter, x: Term, y: Term, extend: Op) -> Term {
    let low = emit.compute(Op::UConvert, Scalar::Int(16), &[y]);
    let factor = emit.compute(extend, x.ty, &[low]);
    emit.binary(Op::IMul, x, factor)
}
