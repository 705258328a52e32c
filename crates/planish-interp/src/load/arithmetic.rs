//! Instructions that work on each component alike, and integer dot products.

use planish_spec::arith::{Scalar, mask};
use planish_spec::{ExtSet, Op};

use super::emitter::F32;
use super::{Inst, Loader, Result};
use crate::code::Term;
use crate::error::{malformed, unsupported};

/// Whether the same opcode works on scalars. Those of GLSL.std.450 that do not are lowered before this is asked.
fn works_on_scalars(op: Op) -> bool {
    matches!(op, Op::ConvertFToU | Op::ConvertFToS | Op::ConvertSToF | Op::ConvertUToF)
        || matches!(op, Op::UConvert | Op::SConvert | Op::FConvert | Op::QuantizeToF16)
        || matches!(op, Op::SNegate | Op::IAdd | Op::ISub | Op::IMul)
        || matches!(op, Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod)
        || matches!(op, Op::FNegate | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod | Op::FmaKHR)
        || matches!(op, Op::LogicalEqual | Op::LogicalNotEqual | Op::LogicalOr | Op::LogicalAnd | Op::LogicalNot)
        || matches!(op, Op::Select | Op::IEqual | Op::INotEqual | Op::IsNan | Op::IsInf)
        || matches!(op, Op::ULessThan | Op::ULessThanEqual | Op::UGreaterThan | Op::UGreaterThanEqual)
        || matches!(op, Op::SLessThan | Op::SLessThanEqual | Op::SGreaterThan | Op::SGreaterThanEqual)
        || matches!(op, Op::FOrdEqual | Op::FOrdNotEqual | Op::FUnordEqual | Op::FUnordNotEqual)
        || matches!(op, Op::FOrdLessThan | Op::FOrdLessThanEqual | Op::FOrdGreaterThan | Op::FOrdGreaterThanEqual)
        || matches!(op, Op::FUnordLessThan | Op::FUnordLessThanEqual)
        || matches!(op, Op::FUnordGreaterThan | Op::FUnordGreaterThanEqual)
        || matches!(op, Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::ShiftLeftLogical)
        || matches!(op, Op::BitwiseOr | Op::BitwiseXor | Op::BitwiseAnd | Op::Not | Op::BitReverse | Op::BitCount)
        || matches!(op, Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract)
        || (matches!(op.extended(), Some((ExtSet::Glsl, _))) && op != Op::IMix)
}

/// The scalar operation that an instruction applies to each component. Where SPIR-V lets the device
/// choose among a few results, this is the choice.
fn componentwise(op: Op) -> Option<Op> {
    Some(match op {
        Op::Round => Op::RoundEven,
        Op::FMin => Op::NMin,
        Op::FMax => Op::NMax,
        Op::FClamp => Op::NClamp,
        Op::VectorTimesScalar | Op::MatrixTimesScalar => Op::FMul,
        Op::ConvertPtrToU | Op::ConvertUToPtr => Op::UConvert,
        Op::PtrEqual => Op::IEqual,
        Op::PtrNotEqual => Op::INotEqual,
        _ if works_on_scalars(op) => op,
        _ => return None,
    })
}

impl Loader<'_> {
    pub(super) fn arithmetic(&mut self, inst: &Inst<'_>) -> Result<Vec<Term>> {
        match inst.op {
            Op::Any | Op::All => {
                let terms = self.terms(inst, 0)?;
                Ok(vec![self.emit.reduce(if inst.op == Op::Any { Op::LogicalOr } else { Op::LogicalAnd }, &terms)])
            }
            Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => {
                let (x, y) = (self.terms(inst, 0)?, self.terms(inst, 1)?);
                let low = match inst.op {
                    Op::IAddCarry => Op::IAdd,
                    Op::ISubBorrow => Op::ISub,
                    _ => Op::IMul,
                };
                Ok([low, inst.op].into_iter().flat_map(|op| self.emit.pairwise(op, &x, &y)).collect())
            }
            Op::ModfStruct | Op::FrexpStruct => Ok(self.split(inst)?.concat()),
            Op::FDot2MixAcc32VALVE | Op::FDot2MixAcc16VALVE => {
                let (x, y, sum) = (self.terms(inst, 0)?, self.terms(inst, 1)?, self.scalar(inst, 2)?);
                let [x, y, sum] = [&x[..], &y, &[sum]].map(|terms| self.convert_all(Op::FConvert, F32, terms));
                let products = self.emit.pairwise(Op::FMul, &x, &y);
                let total = self.emit.reduce(Op::FAdd, &[products, sum].concat());
                Ok(self.convert_all(Op::FConvert, self.result_component(inst)?, &[total]))
            }
            Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => {
                Ok(vec![self.integer_dot(inst)?])
            }
            op => {
                let Some(op) = componentwise(op) else { return unsupported(format!("Op{op}")) };
                let (ty, count) = (self.result_component(inst)?, self.types[self.ty(inst.ty)?].scalars);
                let operands = inst.operands.iter().map(|&id| Ok(self.value(id)?.terms)).collect::<Result<Vec<_>>>()?;
                let fits = |terms: &std::rc::Rc<[Term]>| terms.len() == 1 || terms.len() as u64 == count;
                if !(1..=4).contains(&operands.len()) || !operands.iter().all(fits) {
                    return malformed("its operands do not suit its type");
                }
                self.spend(count)?;
                let component = |index: usize| {
                    let terms: smallvec::SmallVec<[Term; 4]> =
                        operands.iter().map(|terms| terms[index % terms.len()]).collect();
                    self.emit.compute(op, ty, &terms)
                };
                Ok((0..count as usize).map(component).collect())
            }
        }
    }

    /// A device may round a half either way. A variation moves the sum, so that its floor is either neighbour.
    pub(super) fn round(&mut self, inst: &Inst<'_>) -> Result<Vec<Term>> {
        let (to_even, mut other) = (self.arithmetic(inst)?, Vec::new());
        for &x in self.terms(inst, 0)?.iter() {
            let sum = self.emit.with_float(Op::FAdd, x, 0.5);
            other.push(self.emit.unary(Op::Floor, sum));
        }
        Ok(self.emit.either(&to_even, &other))
    }

    pub(super) fn convert_all(&mut self, op: Op, ty: Scalar, terms: &[Term]) -> Vec<Term> {
        terms.iter().map(|&term| self.emit.compute(op, ty, &[term])).collect()
    }

    /// The two results of `Modf` or `Frexp`.
    fn split(&mut self, inst: &Inst<'_>) -> Result<[Vec<Term>; 2]> {
        let x = self.terms(inst, 0)?;
        let (op, second) = match inst.op {
            Op::Modf | Op::ModfStruct => (Op::Modf, x.iter().map(|&x| self.emit.unary(Op::Trunc, x)).collect()),
            _ => (Op::Frexp, self.convert_all(Op::Frexp, Scalar::Int(32), &x)),
        };
        Ok([x.iter().map(|&x| self.emit.unary(op, x)).collect(), second])
    }

    pub(super) fn split_through_pointer(&mut self, inst: &Inst<'_>) -> Result<Vec<Term>> {
        let ([first, second], pointer) = (self.split(inst)?, self.operand(inst, 1)?);
        self.store(&pointer, &second)?;
        Ok(first)
    }

    fn integer_dot(&mut self, inst: &Inst<'_>) -> Result<Term> {
        let (ty, wide) = (self.result_component(inst)?, Scalar::Int(64));
        let saturates = matches!(inst.op, Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat);
        let is_signed = [!matches!(inst.op, Op::UDot | Op::UDotAccSat), matches!(inst.op, Op::SDot | Op::SDotAccSat)];
        let extend = |is_signed: bool| if is_signed { Op::SConvert } else { Op::UConvert };
        let mut factors = Vec::new();
        for (index, is_signed) in is_signed.into_iter().enumerate() {
            let terms = self.terms(inst, index)?;
            let terms = if terms.len() == 1 { self.recut(&terms, Scalar::Int(8)) } else { terms.to_vec() };
            factors.push(self.convert_all(extend(is_signed), wide, &terms));
        }
        let products = self.emit.pairwise(Op::IMul, &factors[0], &factors[1]);
        let mut sum = self.emit.reduce(Op::IAdd, &products);
        if saturates {
            if ty.width() > 32 {
                return unsupported("saturating dot products of 64 bits");
            }
            let start = self.scalar(inst, 2)?;
            let start = self.emit.compute(extend(is_signed[0]), wide, &[start]);
            let highest = mask(ty.width() - u32::from(is_signed[0]));
            sum = self.emit.binary(Op::IAdd, sum, start);
            sum = self.emit.with_bits(if is_signed[0] { Op::SMin } else { Op::UMin }, sum, highest);
            sum = self.emit.with_bits(Op::SMax, sum, !highest);
        }
        Ok(self.emit.compute(Op::UConvert, ty, &[sum]))
    }
}
