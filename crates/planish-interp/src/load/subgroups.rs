//! Subgroup operations and derivatives, all made from two instructions: a shuffle and a combination.

use planish_spec::arith::{Scalar, encode_float, mask};
use planish_spec::{BuiltIn, GroupOperation, Op};

use super::emitter::U32;
use super::{Inst, Loader, Result};
use crate::code::{Combine, Instruction, Term, UNDEFINED};
use crate::error::unsupported;

/// The scalar operation of a reduction or a scan.
fn combiner(op: Op) -> Option<Op> {
    Some(match op {
        Op::GroupNonUniformIAdd => Op::IAdd,
        Op::GroupNonUniformFAdd => Op::FAdd,
        Op::GroupNonUniformIMul => Op::IMul,
        Op::GroupNonUniformFMul => Op::FMul,
        Op::GroupNonUniformSMin => Op::SMin,
        Op::GroupNonUniformUMin => Op::UMin,
        Op::GroupNonUniformFMin => Op::NMin,
        Op::GroupNonUniformSMax => Op::SMax,
        Op::GroupNonUniformUMax => Op::UMax,
        Op::GroupNonUniformFMax => Op::NMax,
        Op::GroupNonUniformBitwiseAnd => Op::BitwiseAnd,
        Op::GroupNonUniformBitwiseOr => Op::BitwiseOr,
        Op::GroupNonUniformBitwiseXor => Op::BitwiseXor,
        Op::GroupNonUniformLogicalAnd => Op::LogicalAnd,
        Op::GroupNonUniformLogicalOr => Op::LogicalOr,
        Op::GroupNonUniformLogicalXor => Op::LogicalNotEqual,
        _ => return None,
    })
}

fn identity(op: Op, width: u32) -> u64 {
    match op {
        Op::IMul => 1,
        Op::FMul => encode_float(1.0, width),
        Op::NMin => encode_float(f64::INFINITY, width),
        Op::NMax => encode_float(f64::NEG_INFINITY, width),
        Op::SMin => mask(width - 1),
        Op::SMax => 1 << (width - 1),
        Op::UMin | Op::BitwiseAnd | Op::LogicalAnd => mask(width),
        _ => 0,
    }
}

impl Loader<'_> {
    /// Each invocation's index within its subgroup.
    fn lane(&mut self) -> Term {
        let wanted = BuiltIn::SubgroupLocalInvocationId;
        let known = self.needs.built_ins.iter().find(|&&(_, built_in, _)| built_in == wanted).map(|&(row, ..)| row);
        let row = known.unwrap_or_else(|| {
            let row = self.emit.rows(1);
            self.needs.built_ins.push((row, wanted, 0));
            row
        });
        Term { row, ty: U32 }
    }

    fn shuffle(&mut self, terms: &[Term], lane: Term) -> Vec<Term> {
        terms
            .iter()
            .map(|from| self.emit.result(from.ty, |to| Instruction::Shuffle { to, from: from.row, lane: lane.row }))
            .collect()
    }

    fn combine(&mut self, op: Op, from: Term, operation: u32, cluster: u32) -> Term {
        let (ty, identity) = (from.ty, identity(op, from.ty.width()));
        self.emit.result(ty, |row| {
            Instruction::Combine(Box::new(Combine {
                op,
                to: Term { row, ty },
                from: from.row,
                identity,
                operation,
                cluster,
            }))
        })
    }

    fn reduce(&mut self, op: Op, from: Term) -> Term {
        self.combine(op, from, GroupOperation::Reduce, self.setup.subgroup_size)
    }

    fn first_lane(&mut self) -> Term {
        let lane = self.lane();
        self.reduce(Op::UMin, lane)
    }

    /// The lane whose index is this one's, with the bits of `replaced` taken from `bits`.
    fn lane_with(&mut self, replaced: u32, bits: Term) -> Term {
        let lane = self.lane();
        let (kept, taken) = (
            self.emit.with_bits(Op::BitwiseAnd, lane, (!replaced).into()),
            self.emit.with_bits(Op::BitwiseAnd, bits, replaced.into()),
        );
        self.emit.binary(Op::BitwiseOr, kept, taken)
    }

    pub(super) fn subgroup(&mut self, inst: &Inst<'_>) -> Result<Vec<Term>> {
        // These say what the later instructions do, with no operand for the scope.
        let (op, first) = match inst.op {
            Op::SubgroupBallotKHR => (Op::GroupNonUniformBallot, 0),
            Op::SubgroupFirstInvocationKHR => (Op::GroupNonUniformBroadcastFirst, 0),
            Op::SubgroupAllKHR => (Op::GroupNonUniformAll, 0),
            Op::SubgroupAnyKHR => (Op::GroupNonUniformAny, 0),
            Op::SubgroupAllEqualKHR => (Op::GroupNonUniformAllEqual, 0),
            Op::SubgroupReadInvocationKHR => (Op::GroupNonUniformBroadcast, 0),
            op @ (Op::GroupNonUniformQuadAllKHR | Op::GroupNonUniformQuadAnyKHR) => (op, 0),
            op => (op, 1),
        };
        let inst = &Inst { op, operands: inst.rest(first), ..*inst };
        if let Some(op) = combiner(op) {
            let (operation, cluster) = match inst.word(0)? {
                GroupOperation::ClusteredReduce => (GroupOperation::Reduce, (self.known(inst, 2)? as u32).max(1)),
                operation @ ..=GroupOperation::ExclusiveScan => (operation, self.setup.subgroup_size),
                _ => return unsupported("partitioned subgroup operations"),
            };
            return Ok(self.terms(inst, 1)?.iter().map(|&from| self.combine(op, from, operation, cluster)).collect());
        }
        let term = match op {
            Op::GroupNonUniformElect => {
                let (lane, first) = (self.lane(), self.first_lane());
                self.emit.compare(Op::IEqual, lane, first)
            }
            Op::GroupNonUniformAll
            | Op::GroupNonUniformAny
            | Op::GroupNonUniformQuadAllKHR
            | Op::GroupNonUniformQuadAnyKHR => {
                let is_all = matches!(op, Op::GroupNonUniformAll | Op::GroupNonUniformQuadAllKHR);
                let is_quad = matches!(op, Op::GroupNonUniformQuadAllKHR | Op::GroupNonUniformQuadAnyKHR);
                let cluster = if is_quad { 4 } else { self.setup.subgroup_size };
                let vote = self.scalar(inst, 0)?;
                self.combine(if is_all { Op::LogicalAnd } else { Op::LogicalOr }, vote, GroupOperation::Reduce, cluster)
            }
            Op::GroupNonUniformAllEqual => {
                let (own, first) = (self.terms(inst, 0)?, self.first_lane());
                let pairs = self.shuffle(&own, first).into_iter().zip(own.iter());
                let tests: Vec<Term> = pairs
                    .map(|(x, &y)| self.emit.compare(if x.ty.is_float() { Op::FOrdEqual } else { Op::IEqual }, x, y))
                    .collect();
                let is_equal = self.emit.reduce(Op::LogicalAnd, &tests);
                self.reduce(Op::LogicalAnd, is_equal)
            }
            Op::GroupNonUniformBallot => return self.ballot(inst),
            Op::GroupNonUniformInverseBallot
            | Op::GroupNonUniformBallotBitExtract
            | Op::GroupNonUniformBallotBitCount
            | Op::GroupNonUniformBallotFindLSB
            | Op::GroupNonUniformBallotFindMSB => self.read_ballot(inst)?,
            _ => {
                let source = self.source_lane(inst)?;
                let terms = self.terms(inst, 0)?;
                return Ok(self.shuffle(&terms, source));
            }
        };
        Ok(vec![term])
    }

    /// The lane that a broadcast, a shuffle or a rotation reads.
    fn source_lane(&mut self, inst: &Inst<'_>) -> Result<Term> {
        let with_own = match inst.op {
            Op::GroupNonUniformBroadcastFirst => return Ok(self.first_lane()),
            Op::GroupNonUniformBroadcast | Op::GroupNonUniformShuffle => return self.scalar(inst, 1),
            Op::GroupNonUniformQuadBroadcast => return self.scalar(inst, 1).map(|index| self.lane_with(3, index)),
            Op::GroupNonUniformShuffleXor | Op::GroupNonUniformQuadSwap => Op::BitwiseXor,
            Op::GroupNonUniformShuffleUp => Op::ISub,
            Op::GroupNonUniformShuffleDown | Op::GroupNonUniformRotateKHR => Op::IAdd,
            op => return unsupported(format!("Op{op}")),
        };
        let (lane, mut operand) = (self.lane(), self.scalar(inst, 1)?);
        if inst.op == Op::GroupNonUniformQuadSwap {
            operand = self.emit.with_bits(Op::IAdd, operand, 1);
        }
        let source = self.emit.binary(with_own, lane, operand);
        if inst.op != Op::GroupNonUniformRotateKHR {
            return Ok(source);
        }
        let cluster = if inst.operands.len() > 2 { self.known(inst, 2)? as u32 } else { self.setup.subgroup_size };
        Ok(self.lane_with(cluster.wrapping_sub(1), source))
    }

    /// Which word of a ballot holds a lane's bit, and where in that word.
    fn ballot_position(&mut self, lane: Term) -> (Term, Term) {
        (self.emit.with_bits(Op::ShiftRightLogical, lane, 5), self.emit.with_bits(Op::BitwiseAnd, lane, 31))
    }

    fn ballot(&mut self, inst: &Inst<'_>) -> Result<Vec<Term>> {
        let (vote, lane, zero) = (self.scalar(inst, 0)?, self.lane(), self.emit.uint(0));
        let (word, shift) = self.ballot_position(lane);
        let bit = self.emit.binary(Op::ShiftLeftLogical, Term { ty: U32, ..vote }, shift);
        let gather = |index: u32| {
            if index * 32 >= self.setup.subgroup_size {
                return zero;
            }
            let is_here = self.emit.equals(word, index.into());
            let own = self.emit.select(is_here, bit, zero);
            self.reduce(Op::BitwiseOr, own)
        };
        Ok((0..4).map(gather).collect())
    }

    fn read_ballot(&mut self, inst: &Inst<'_>) -> Result<Term> {
        let is_count = inst.op == Op::GroupNonUniformBallotBitCount;
        let (words, lane) = (self.terms(inst, usize::from(is_count))?, self.lane());
        if matches!(inst.op, Op::GroupNonUniformInverseBallot | Op::GroupNonUniformBallotBitExtract) {
            let index = if inst.op == Op::GroupNonUniformInverseBallot { lane } else { self.scalar(inst, 1)? };
            let (word, shift) = self.ballot_position(index);
            let word = self.pick(&words, word);
            let lowered = self.emit.binary(Op::ShiftRightLogical, word, shift);
            return Ok(Term { ty: Scalar::Bool, ..self.emit.with_bits(Op::BitwiseAnd, lowered, 1) });
        }

        // Only the bits of lanes below this count.
        let limit = match inst.word(0)? {
            GroupOperation::InclusiveScan if is_count => self.emit.with_bits(Op::IAdd, lane, 1),
            GroupOperation::ExclusiveScan if is_count => lane,
            _ => self.emit.uint(self.setup.subgroup_size),
        };
        let (emit, mut counted) = (&mut self.emit, Vec::new());
        let (zero, whole) = (emit.uint(0), emit.uint(32));
        for (start, &word) in (0..self.setup.subgroup_size.into()).step_by(32).zip(words.iter()) {
            let remaining = emit.with_bits(Op::ISub, limit, start);
            let count = emit.compute(Op::SClamp, U32, &[remaining, zero, whole]);
            counted.push((start, emit.compute(Op::BitFieldUExtract, U32, &[word, zero, count])));
        }
        if is_count {
            let counts: Vec<Term> = counted.iter().map(|&(_, word)| emit.unary(Op::BitCount, word)).collect();
            return Ok(emit.reduce(Op::IAdd, &counts));
        }
        let find = if inst.op == Op::GroupNonUniformBallotFindMSB { Op::FindUMsb } else { Op::FindILsb };
        if find == Op::FindILsb {
            counted.reverse();
        }
        Ok(counted.into_iter().fold(Term { row: UNDEFINED, ty: U32 }, |earlier, (start, word)| {
            let (is_empty, found) = (emit.equals(word, 0), emit.unary(find, word));
            let found = emit.with_bits(Op::IAdd, found, start);
            emit.select(is_empty, earlier, found)
        }))
    }

    /// The change of each term across the quad along an axis: 0 for x, 1 for y. It is undefined if a
    /// lane that it reads is not active.
    pub(super) fn difference(&mut self, terms: &[Term], axis: u32, is_coarse: bool) -> Vec<Term> {
        let [before, after] = [0, 1 << axis].map(|bits| {
            let bits = self.emit.uint(bits);
            let lane = self.lane_with(if is_coarse { 3 } else { 1 << axis }, bits);
            self.shuffle(terms, lane)
        });
        self.emit.pairwise(Op::FSub, &after, &before)
    }
}
