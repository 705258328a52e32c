//! Barriers, derivatives and subgroup operations.

use naga::{
    Barrier, CollectiveOperation, DerivativeAxis, DerivativeControl, Direction, Expression, GatherMode, ScalarKind,
    Statement, SubgroupOperation as S,
};
use planish_ir::{Op, Value};
use planish_spec::{GroupOperation, MemorySemantics, Scope, StorageClass};

use crate::error::{Result, lacks};
use crate::lower::function::Lowering;
use crate::operands::Expr;

impl Lowering<'_, '_> {
    pub fn barrier(&mut self, at: Value) -> Result<()> {
        let number = |value: &Value| self.view.globals.as_int(*value).map(|it| it as u32);
        let operands: Option<Vec<u32>> = self.view.values(at).iter().map(number).collect();
        let Some([scope, .., semantics]) = operands.as_deref() else {
            return Err(lacks("a barrier that is not constant"));
        };
        let mut barrier = Barrier::empty();
        barrier.set(Barrier::STORAGE, semantics & MemorySemantics::UniformMemory != 0);
        barrier.set(Barrier::WORK_GROUP, semantics & MemorySemantics::WorkgroupMemory != 0);
        barrier.set(Barrier::TEXTURE, semantics & MemorySemantics::ImageMemory != 0);
        // That has a barrier of its own at its end.
        if matches!(self.block.last(), Some(Statement::WorkGroupUniformLoad { .. })) && barrier == Barrier::WORK_GROUP {
            return Ok(());
        }
        self.push(match (self.view.op(at), *scope) {
            (Op::MemoryBarrier, _) => Statement::MemoryBarrier(barrier),
            (_, Scope::Subgroup) => Statement::ControlBarrier(Barrier::SUB_GROUP),
            _ => Statement::ControlBarrier(if barrier.is_empty() { Barrier::WORK_GROUP } else { barrier }),
        });
        Ok(())
    }

    /// Makes `workgroupUniformLoad` of a load from one place in workgroup memory between two barriers.
    pub fn uniform_load(&mut self, load: Value, source: Value, pointer: Expr) -> Result<Option<Expr>> {
        let view = self.view;
        let is_barrier = |at: Option<Value>| at.is_some_and(|at| view.op(at) == Op::ControlBarrier);
        let is_uniform = view.op(load) == Op::Load
            && is_barrier(Some(load.next()))
            && is_barrier(Value::local(0).until(load).rfind(|&at| view.op(at) != Op::AccessChain))
            && view.globals.storage_class(view.ty(source)) == Some(StorageClass::Workgroup)
            && (!source.is_local()
                || (view.op(source) == Op::AccessChain && !view.values(source).iter().any(|it| it.is_local())));
        if !is_uniform {
            return Ok(None);
        }
        let previous = self.block.iter().rposition(|it| !matches!(it, Statement::Emit(_)));
        let is_plain = |at: &usize| matches!(self.block[*at], Statement::ControlBarrier(Barrier::WORK_GROUP));
        let Some(barrier) = previous.filter(is_plain) else { return Ok(None) };
        self.block.cull(barrier..=barrier);
        let ty = self.cx.ty(view.ty(load))?;
        let result = self.result(Expression::WorkGroupUniformLoadResult { ty });
        self.push(Statement::WorkGroupUniformLoad { pointer, result });
        Ok(Some(result))
    }

    pub fn derivative(&mut self, op: Op, value: Value) -> Result<Expr> {
        let axis = match op {
            Op::DPdx | Op::DPdxFine | Op::DPdxCoarse => DerivativeAxis::X,
            Op::DPdy | Op::DPdyFine | Op::DPdyCoarse => DerivativeAxis::Y,
            _ => DerivativeAxis::Width,
        };
        let ctrl = match op {
            Op::DPdxFine | Op::DPdyFine | Op::FwidthFine => DerivativeControl::Fine,
            Op::DPdxCoarse | Op::DPdyCoarse | Op::FwidthCoarse => DerivativeControl::Coarse,
            _ => DerivativeControl::None,
        };
        self.value(value).and_then(|expr| self.build(Expression::Derivative { axis, ctrl, expr }))
    }

    pub fn subgroup_operation(&mut self, at: Value) -> Result<Expr> {
        let (op, ty) = (self.view.op(at), self.view.ty(at));
        if op == Op::GroupNonUniformElect {
            return self.elect();
        }
        let [_scope, operand, ref rest @ ..] = *self.view.values(at) else { return Err(lacks(format!("Op{op}"))) };
        if op == Op::GroupNonUniformBallot {
            let (predicate, result) = (Some(self.value(operand)?), self.result(Expression::SubgroupBallotResult));
            self.push(Statement::SubgroupBallot { result, predicate });
            return Ok(result);
        }
        let is_in_quad = rest.first().and_then(|&lane| self.view.globals.as_int(lane)).is_some_and(|lane| lane < 4);
        let mut lane = || rest.first().ok_or_else(|| lacks(format!("Op{op}"))).and_then(|&lane| self.unsigned(lane));
        let mut mode = match op {
            Op::GroupNonUniformBroadcastFirst => GatherMode::BroadcastFirst,
            // WGSL broadcasts only from a constant lane.
            Op::GroupNonUniformShuffle | Op::GroupNonUniformBroadcast => GatherMode::Shuffle(lane()?),
            Op::GroupNonUniformShuffleXor => GatherMode::ShuffleXor(lane()?),
            Op::GroupNonUniformShuffleUp => GatherMode::ShuffleUp(lane()?),
            Op::GroupNonUniformShuffleDown => GatherMode::ShuffleDown(lane()?),
            Op::GroupNonUniformQuadBroadcast if is_in_quad => GatherMode::QuadBroadcast(lane()?),
            Op::GroupNonUniformQuadBroadcast => {
                return Err(lacks("a broadcast in a quad from a lane that is not constant"));
            }
            Op::GroupNonUniformQuadSwap => {
                GatherMode::QuadSwap(match rest.first().and_then(|&it| self.view.globals.as_int(it)) {
                    Some(0) => Direction::X,
                    Some(1) => Direction::Y,
                    _ => Direction::Diagonal,
                })
            }
            _ => return self.reduction(at, operand),
        };
        self.defer_lane(&mut mode)?;
        let (argument, ty) = (self.value(operand)?, self.cx.ty(ty)?);
        let result = self.result(Expression::SubgroupOperationResult { ty });
        self.push(Statement::SubgroupGather { mode, argument, result });
        Ok(result)
    }

    /// The elected invocation has no active one before it.
    fn elect(&mut self) -> Result<Expr> {
        let [zero, argument] = [0, 1].map(|it| self.literal(naga::Literal::U32(it)));
        let ty = self.cx.insert_type(naga::Scalar::U32.to_inner_scalar());
        let (result, collective_op) =
            (self.result(Expression::SubgroupOperationResult { ty }), CollectiveOperation::ExclusiveScan);
        self.push(Statement::SubgroupCollectiveOperation { op: S::Add, collective_op, argument, result });
        self.binary(naga::BinaryOperator::Equal, result, zero)
    }

    fn reduction(&mut self, at: Value, operand: Value) -> Result<Expr> {
        let (opcode, own) = (self.view.op(at), self.kind(operand)?);
        let (op, kind) = match opcode {
            Op::GroupNonUniformAll | Op::GroupNonUniformLogicalAnd => (S::All, own),
            Op::GroupNonUniformAny | Op::GroupNonUniformLogicalOr => (S::Any, own),
            Op::GroupNonUniformIAdd | Op::GroupNonUniformFAdd => (S::Add, own),
            Op::GroupNonUniformIMul | Op::GroupNonUniformFMul => (S::Mul, own),
            Op::GroupNonUniformFMin => (S::Min, own),
            Op::GroupNonUniformSMin => (S::Min, ScalarKind::Sint),
            Op::GroupNonUniformUMin => (S::Min, ScalarKind::Uint),
            Op::GroupNonUniformFMax => (S::Max, own),
            Op::GroupNonUniformSMax => (S::Max, ScalarKind::Sint),
            Op::GroupNonUniformUMax => (S::Max, ScalarKind::Uint),
            Op::GroupNonUniformBitwiseAnd => (S::And, own),
            Op::GroupNonUniformBitwiseOr => (S::Or, own),
            Op::GroupNonUniformBitwiseXor => (S::Xor, own),
            _ => return Err(lacks(format!("Op{opcode}"))),
        };
        let collective_op = match (self.view.literals(at), op) {
            ([] | [GroupOperation::Reduce], _) => CollectiveOperation::Reduce,
            ([GroupOperation::InclusiveScan], S::Add | S::Mul) => CollectiveOperation::InclusiveScan,
            ([GroupOperation::ExclusiveScan], S::Add | S::Mul) => CollectiveOperation::ExclusiveScan,
            _ => return Err(lacks(format!("Op{opcode} as a scan or over clusters"))),
        };
        let scalar = naga::Scalar { kind, ..crate::lower::types::scalar_of(self.view.globals, self.view.ty(at))? };
        let (argument, ty) = (self.operand(operand, kind)?, self.cx.numeric_type(self.view.ty(at), scalar));
        let result = self.result(Expression::SubgroupOperationResult { ty });
        self.push(Statement::SubgroupCollectiveOperation { op, collective_op, argument, result });
        self.typed(result, kind, self.view.ty(at))
    }
}
