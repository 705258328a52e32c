//! Local copies of what is in a buffer, in the forms that front ends give them.

use planish_spec::Op;

use super::Generator;
use super::module::Value;
use super::names::{Access, Home};
use super::places::{Index, Place};
use super::types::Type;

impl Generator {
    /// Copies an array from a buffer to a variable, perhaps changes either, and reads the copy with a run-time index.
    pub fn local_copy(&mut self) -> Option<()> {
        let mut original = self.readable_resource();
        if matches!(original.ty, Type::Record(_) | Type::Block(..)) {
            let last = original.ty.count() - 1;
            original = original.member(Index::Constant(last));
        }
        let Type::Strided { element, length, .. } = original.ty else { return None };
        let (value, ty) = (self.load(&original), Type::Array(element, length));
        let pointer = self.local_variable(ty, None);
        let copy = Place::at(pointer, ty);
        self.fill(&copy, value);
        let access = if self.chance(25) { Access::Free } else { Access::Constant };
        self.name(ty, Home::Memory(pointer), access);
        if self.chance(40) {
            self.span(Generator::assignment);
        }
        let index = Index::Dynamic(self.index_of(ty));
        let value = self.load(&copy.member(index));
        self.observe(value);
        Some(())
    }

    /// Stores an array that has a layout in a variable that has none. Now and then its elements change places.
    fn fill(&mut self, copy: &Place, array: Value) {
        if self.chance(30) && self.has_version(4) {
            let converted = self.compute(Op::CopyLogical, copy.ty, &[array.id]);
            return self.store(copy, converted);
        }
        let mut elements: Vec<Value> = (0..copy.ty.count()).map(|index| self.extract(array, &[index])).collect();
        if self.chance(10) {
            elements.swap(0, 1);
        }
        if self.chance(40) {
            for (element, index) in elements.into_iter().zip(0..) {
                self.store(&copy.clone().member(Index::Constant(index)).fenced(), element);
            }
        } else {
            let ids: Vec<u32> = elements.iter().map(|element| element.id).collect();
            let converted = self.compute(Op::CompositeConstruct, copy.ty, &ids);
            self.store(copy, converted);
        }
    }
}
