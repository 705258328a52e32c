//! Physical pointers, and pointers into buffers that are chosen at run time.

use planish_spec::{Decoration, Op, SelectionControl, StorageClass};

use super::Generator;
use super::module::Id;
use super::names::{Access, Home, Origin, Pointer};
use super::places::{Index, Place};
use super::resources::{RECORD_WORDS, WORDS};
use super::types::{Fields, Scalar, Type, UINT};
use crate::Features;

const PHYSICAL: u32 = StorageClass::PhysicalStorageBuffer;
const ULONG: Type = Type::Lanes(Scalar::Unsigned(64), 1);

impl Generator {
    /// This invocation's record in binding 0, by way of the buffer's address.
    pub fn physical_record(&mut self, view: Fields) -> Place {
        let (address, block) = (self.buffer_address(), Type::Block(view, Decoration::Block));
        let halves = self.load(&address);
        let place = |this: &mut Generator, op: Op, ty: Type, number: Id| {
            let pointer = this.module.pointer(PHYSICAL, ty);
            Place::at(Pointer { id: this.result(op, pointer, &[number]), class: PHYSICAL, origin: Origin::Chain }, ty)
        };
        if !self.chance(40) {
            let block = place(self, Op::Bitcast, block, halves.id);
            return self.own_element(block.member(Index::Constant(0)));
        }
        let (base, invocation) = (self.compute(Op::Bitcast, ULONG, &[halves.id]), self.invocation());
        let index = self.compute(Op::UConvert, ULONG, &[invocation]);
        let offset = self.with_constant(Op::IMul, index, u64::from(RECORD_WORDS) * 4);
        let sum = self.compute(Op::IAdd, ULONG, &[base.id, offset.id]);
        place(self, Op::ConvertUToPtr, block.member(0).member(0), sum.id)
    }

    /// A storage class whose pointers may be chosen at run time and passed to functions, if there is one.
    pub fn variable_pointer_class(&mut self) -> Option<u32> {
        match (self.has(Features::VARIABLE_POINTERS), self.has(Features::PHYSICAL_POINTERS)) {
            (true, true) => Some(self.pick(&[StorageClass::StorageBuffer, PHYSICAL])),
            (true, false) => Some(StorageClass::StorageBuffer),
            (false, is_physical) => is_physical.then_some(PHYSICAL),
        }
    }

    /// A pointer of such a class to a word that this invocation may write.
    pub fn pointer_to_word(&mut self, class: u32) -> Id {
        let record = self.writable_record(class);
        if record.ty != WORDS || !self.chance(35) {
            let word = self.part_with_type(record, UINT);
            return self.address(&word);
        }
        // Each of the two steps stays within half of the record.
        let first = Index::Constant(self.below(RECORD_WORDS / 2));
        let step = self.index_of(Type::Array(&UINT, RECORD_WORDS / 2));
        let (base, pointer) = (self.address(&record.member(first)), self.module.pointer(class, UINT));
        self.module.decorate_once(pointer, &[Decoration::ArrayStride, 4]);
        self.result(Op::PtrAccessChain, pointer, &[base, step])
    }

    /// Names one of two pointers, which a select, a phi or a variable chooses, and writes through it.
    pub fn chosen_pointer(&mut self) -> Option<()> {
        let class = self.variable_pointer_class().filter(|_| !self.function.is_pure)?;
        let [first, second] = [(); 2].map(|()| self.span(|this| this.pointer_to_word(class)));
        let (condition, ty) = (self.condition(), self.module.pointer(class, UINT));
        let id = match self.below(if self.context.is_straight { 1 } else { 3 }) {
            0 => self.result(Op::Select, ty, &[condition.id, first, second]),
            1 => {
                let (header, merge, then) = (self.function.block?, self.plan_block(), self.plan_block());
                self.instruction(Op::SelectionMerge, &[self.label(merge), SelectionControl::None]);
                self.branch(condition, then, merge);
                self.enter(then);
                self.jump(merge);
                self.enter(merge);
                self.result(Op::Phi, ty, &[first, self.label(then), second, header])
            }
            _ => {
                let holder = self.module.intern(Op::TypePointer, None, &[StorageClass::Function, ty]);
                let variable = self.local_of(holder, None);
                if class == PHYSICAL {
                    self.module.decorate(variable, &[Decoration::AliasedPointer]);
                }
                self.instruction(Op::Store, &[variable, second]);
                self.if_then(condition, |this| this.instruction(Op::Store, &[variable, first]));
                self.result(Op::Load, ty, &[variable])
            }
        };
        let name = self.name(UINT, Home::Memory(Pointer { id, class, origin: Origin::Chain }), Access::Free);
        // The write may change what these two loads give.
        for is_before in [true, false] {
            if self.chance(60) {
                let value = self.read(first, class, UINT);
                self.observe(value);
            }
            if is_before {
                self.assign(&self.place_of(name));
            }
        }
        Some(())
    }
}
