//! Loads, stores and fences, with the operands that the memory model and physical pointers call for.

use planish_spec::{MemoryAccess, MemorySemantics, Op, Scope, StorageClass};

use super::Generator;
use super::module::{Id, Value};
use super::types::Type;
use crate::Features;

impl Generator {
    pub fn read(&mut self, pointer: Id, class: u32, ty: Type) -> Value {
        let operands = self.memory_operands(class, ty, MemoryAccess::MakePointerVisible);
        self.compute(Op::Load, ty, &[&[pointer], &operands[..]].concat())
    }

    pub fn write(&mut self, pointer: Id, class: u32, value: Value) {
        let operands = self.memory_operands(class, value.ty, MemoryAccess::MakePointerAvailable);
        self.instruction(Op::Store, &[&[pointer, value.id], &operands[..]].concat());
    }

    /// `coherent` is the bit that makes this kind of access so.
    fn memory_operands(&mut self, class: u32, ty: Type, coherent: u32) -> Vec<u32> {
        let is_physical = class == StorageClass::PhysicalStorageBuffer;
        let mut mask = 0;
        if self.has(Features::MEMORY_MODEL) {
            let non_private = MemoryAccess::NonPrivatePointer;
            if is_physical || matches!(class, StorageClass::StorageBuffer | StorageClass::Workgroup) {
                let masks = [0, non_private, non_private | coherent, MemoryAccess::Volatile, MemoryAccess::Nontemporal];
                mask = masks[self.weighted(&[55, 15, 15, 10, 5])];
            }
            // A barrier orders no other access.
            if class == StorageClass::Workgroup {
                mask |= non_private;
            }
        }
        let mut operands = vec![mask];
        if is_physical {
            operands[0] |= MemoryAccess::Aligned;
            operands.push(ty.alignment());
        }
        if mask & coherent != 0 {
            let scope = if class == StorageClass::Workgroup { Scope::Workgroup } else { Scope::QueueFamily };
            operands.push(self.module.uint(scope));
        }
        if operands == [0] { Vec::new() } else { operands }
    }

    /// The scope that has every invocation.
    pub fn widest_scope(&self) -> u32 {
        if self.has(Features::MEMORY_MODEL) { Scope::QueueFamily } else { Scope::Device }
    }

    /// Semantics that order all accesses to these classes of memory.
    pub fn ordering(&self, classes: u32) -> u32 {
        let flushes = MemorySemantics::MakeAvailable | MemorySemantics::MakeVisible;
        MemorySemantics::AcquireRelease | classes | if self.has(Features::MEMORY_MODEL) { flushes } else { 0 }
    }

    pub fn fence(&mut self) -> Option<()> {
        if self.function.is_pure {
            return None;
        }
        let classes = self.pick(&[MemorySemantics::UniformMemory, MemorySemantics::ImageMemory]);
        let operands = [self.widest_scope(), self.ordering(classes)].map(|number| self.module.uint(number));
        self.instruction(Op::MemoryBarrier, &operands);
        Some(())
    }
}
