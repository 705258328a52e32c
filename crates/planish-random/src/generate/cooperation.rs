//! What invocations do together: shared memory, atomics and subgroup operations.

use planish_spec::{Capability, GroupOperation, MemorySemantics, Op, Scope};

use super::Generator;
use super::flow::{Context, Tile};
use super::module::{Id, Value};
use super::places::{Index, Place};
use super::stages::Stage;
use super::types::{BOOL, INT, Type, UINT, UVEC4};
use crate::Features;

/// The order of any number of one of these does not change the result. Each has a counter of its own.
const COMMUTING: [Op; 6] = [Op::AtomicIAdd, Op::AtomicXor, Op::AtomicUMax, Op::AtomicUMin, Op::AtomicOr, Op::AtomicAnd];

impl Generator {
    fn barrier(&mut self) {
        let semantics = self.ordering(MemorySemantics::WorkgroupMemory);
        let operands = [Scope::Workgroup, Scope::Workgroup, semantics].map(|number| self.module.uint(number));
        self.instruction(Op::ControlBarrier, &operands);
        self.function.needs_uniform_control = true;
    }

    /// Each invocation writes its own element of the shared array, and after a barrier reads any.
    pub fn exchange(&mut self) -> Option<()> {
        if !self.has(Features::SHARED_MEMORY) || !self.context.is_uniform || self.function.is_pure {
            return None;
        }
        let phase = |tile| Context { tile, ..self.context.nested(false) };
        let (writing, reading) = (phase(Tile::UseOwnElement), phase(Tile::ReadAll));
        let (own, value) = (self.own_tile_element(), self.within(self.context.nested(false), |this| this.value(UINT)));
        self.store(&own, value);
        if self.chance(30) {
            let unread = self.own_unread_element();
            self.store(&unread, value);
        }
        self.within(writing, |this| this.statements(|_, _| 35));
        self.barrier();
        if self.chance(60) && self.has(Features::ATOMICS) {
            let (element, op) = (self.any_tile_element(), self.pick(&COMMUTING));
            self.within(self.context.nested(false), |this| this.atomic_on(&element, op, Scope::Workgroup));
            self.barrier();
        }
        self.within(reading, |this| {
            let element = this.any_tile_element();
            let value = this.load(&element);
            this.remember(value);
            this.observe(value);
            this.statements(|_, _| 35);
        });
        self.barrier();
        Some(())
    }

    pub fn unread_store(&mut self) -> Option<()> {
        if self.function.is_pure {
            return None;
        }
        let (unread, value) = (self.own_unread_element(), self.value(UINT));
        self.store(&unread, value);
        Some(())
    }

    fn any_tile_element(&mut self) -> Place {
        let tile = self.tile();
        self.part_with_type(tile, UINT).fenced()
    }

    /// Changes a counter that all share, or else memory of this invocation's own, where the result is defined too.
    pub fn atomic(&mut self) -> Option<()> {
        if !self.has(Features::ATOMICS) || self.function.is_pure {
            return None;
        }
        if !self.chance(65) {
            let index = self.below(COMMUTING.len() as u32);
            let counter = self.counters().member(Index::Constant(index));
            self.atomic_on(&counter, COMMUTING[index as usize], self.widest_scope());
            return Some(());
        }
        let own = self.writable_resource();
        let word = self.part_with_type(own, UINT);
        let others = [Op::AtomicExchange, Op::AtomicLoad, Op::AtomicISub, Op::AtomicCompareExchange];
        let op = if self.chance(50) { self.pick(&others) } else { self.pick(&COMMUTING) };
        let scope = if self.style.stage == Stage::Compute { Scope::Workgroup } else { self.widest_scope() };
        let old = self.atomic_on(&word, op, scope);
        if self.chance(70) {
            self.observe(old);
        }
        Some(())
    }

    fn atomic_on(&mut self, place: &Place, op: Op, scope: u32) -> Value {
        let relaxed = self.module.uint(MemorySemantics::Relaxed);
        let mut operands = vec![self.address(place), self.module.uint(scope), relaxed];
        if self.has(Features::MEMORY_MODEL) && op != Op::AtomicLoad && self.chance(50) {
            operands[2] = self.module.uint(self.ordering(MemorySemantics::UniformMemory));
        }
        match op {
            Op::AtomicLoad => {}
            Op::AtomicCompareExchange => {
                operands.extend([relaxed, self.expression(UINT, 0).id, self.expression(UINT, 0).id]);
            }
            _ => operands.push(self.expression(UINT, 0).id),
        }
        self.compute(op, UINT, &operands)
    }

    /// The operand that names the subgroup.
    fn subgroup_scope(&mut self) -> Id {
        self.function.has_subgroup_operations = true;
        self.module.require(Capability::GroupNonUniform);
        self.module.uint(Scope::Subgroup)
    }

    pub fn ballot(&mut self, vote: Value) -> Value {
        let scope = self.subgroup_scope();
        self.module.require(Capability::GroupNonUniformBallot);
        let ballot = self.compute(Op::GroupNonUniformBallot, UVEC4, &[scope, vote.id]);
        self.extract(ballot, &[0])
    }

    pub fn subgroup_operation(&mut self, ty: Type, depth: u32) -> Option<Value> {
        if !self.context.is_tangled || ![UINT, INT, BOOL].contains(&ty) {
            return None;
        }
        let scope = self.subgroup_scope();
        let (capability, op, operands) = match (ty, self.below(4)) {
            (BOOL, 0) => (Capability::GroupNonUniform, Op::GroupNonUniformElect, vec![scope]),
            (BOOL, _) => {
                let op = self.pick(&[Op::GroupNonUniformAny, Op::GroupNonUniformAll, Op::GroupNonUniformAllEqual]);
                (Capability::GroupNonUniformVote, op, vec![scope, self.expression(BOOL, depth).id])
            }
            (UINT, 1) => {
                let vote = self.expression(BOOL, depth);
                return Some(self.ballot(vote));
            }
            (_, 2) => {
                let operands = vec![scope, self.expression(ty, depth).id];
                (Capability::GroupNonUniformBallot, Op::GroupNonUniformBroadcastFirst, operands)
            }
            _ => {
                let largest = if ty == UINT { Op::GroupNonUniformUMax } else { Op::GroupNonUniformSMax };
                let op = self.pick(&[Op::GroupNonUniformIAdd, Op::GroupNonUniformBitwiseXor, largest]);
                let kinds = [GroupOperation::Reduce, GroupOperation::InclusiveScan, GroupOperation::ExclusiveScan];
                let operands = vec![scope, self.pick(&kinds), self.expression(ty, depth).id];
                (Capability::GroupNonUniformArithmetic, op, operands)
            }
        };
        self.module.require(capability);
        Some(self.compute(op, ty, &operands))
    }
}
