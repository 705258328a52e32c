//! Parts of variables and buffers, and the ways to read and write them.

use planish_spec::{Op, StorageClass};

use super::Generator;
use super::module::{Id, SpecConstant, Value};
use super::names::{Access, Home, Origin, Pointer};
use super::types::{INT, Type, UINT};
use crate::Features;

#[derive(Clone)]
pub struct Place {
    root: Root,
    /// Each index, after the type that it is an index of.
    path: Vec<(Type, Index)>,
    /// How many indices must be in the access chain, because a wider load would read other invocations' memory.
    fixed: usize,
    pub ty: Type,
}

#[derive(Clone, Copy)]
enum Root {
    Register(usize),
    Memory(Pointer),
}

#[derive(Clone, Copy)]
pub enum Index {
    Constant(u32),
    Dynamic(Id),
}

impl Place {
    pub fn at(pointer: Pointer, ty: Type) -> Place {
        Place { root: Root::Memory(pointer), path: Vec::new(), fixed: 0, ty }
    }

    pub fn member(mut self, index: Index) -> Place {
        self.path.push((self.ty, index));
        self.ty = self.ty.member(if let Index::Constant(index) = index { index } else { 0 });
        self
    }

    /// The same place, where no access may touch more than it.
    pub fn fenced(self) -> Place {
        Place { fixed: self.path.len(), ..self }
    }

    /// What a place in memory is part of.
    pub fn pointer(&self) -> Pointer {
        let Root::Memory(pointer) = self.root else { unreachable!("a register has no address") };
        pointer
    }

    pub fn class(&self) -> Option<u32> {
        if let Root::Memory(pointer) = self.root { Some(pointer.class) } else { None }
    }

    fn allows_dynamic_index(&self) -> bool {
        match self.class() {
            _ if self.ty.count() < 2 => false,
            None => self.ty.is_vector(),
            Some(StorageClass::Function | StorageClass::Private) => self.ty.is_array() || self.ty.is_vector(),
            Some(_) => self.ty.is_array(),
        }
    }
}

fn literals(path: &[(Type, Index)]) -> Vec<u32> {
    path.iter().map_while(|&(_, index)| if let Index::Constant(index) = index { Some(index) } else { None }).collect()
}

impl Generator {
    pub fn place_of(&self, name: usize) -> Place {
        let ty = self.function.names[name].ty;
        match self.function.names[name].home {
            Home::Register(_) => Place { root: Root::Register(name), path: Vec::new(), fixed: 0, ty },
            Home::Memory(pointer) => Place::at(pointer, ty),
        }
    }

    /// A part of `place` with the type `wanted`, which it must contain.
    pub fn part_with_type(&mut self, mut place: Place, wanted: Type) -> Place {
        while place.ty != wanted {
            let suitable: Vec<u32> = (0..place.ty.count()).filter(|&at| place.ty.member(at).contains(wanted)).collect();
            place = self.one_member(place, &suitable);
        }
        place
    }

    /// All of `place` or any part, of a type that a variable could have.
    pub fn any_part(&mut self, mut place: Place) -> Place {
        while !place.ty.is_scalar() && (place.ty.is_laid_out() || self.chance(70)) {
            let all: Vec<u32> = (0..place.ty.count()).collect();
            place = self.one_member(place, &all);
        }
        place
    }

    fn one_member(&mut self, place: Place, members: &[u32]) -> Place {
        let percent = if place.ty.is_vector() { 10 } else { 35 };
        let index = match self.chance(percent) && place.allows_dynamic_index() {
            true => Index::Dynamic(self.index_of(place.ty)),
            // The first few are the likeliest, so that accesses meet.
            false => {
                let bound = if self.chance(40) { members.len() } else { members.len().min(2) };
                Index::Constant(self.pick(&members[..bound]))
            }
        };
        place.member(index)
    }

    /// An index that is in bounds: often a loop's counter or an earlier index, perhaps with an offset.
    pub fn index_of(&mut self, ty: Type) -> Id {
        self.span(|this| {
            let count = ty.count();
            let earlier = this.pick_name(|name| name.below.is_some_and(|below| below <= count));
            if let (Type::SpecArray(_), true) = (ty, this.chance(70)) {
                let operands = [this.expression(UINT, 0).id, this.module.spec_constant(SpecConstant::Length).id];
                return this.compute(Op::UMod, UINT, &operands).id;
            }
            let name = earlier.filter(|_| this.chance(75)).unwrap_or_else(|| this.new_index(count));
            let (index, below) = (this.get(name), this.function.names[name].below.unwrap_or(count));
            // A clamp like naga's, on an index that is in bounds or only just out of them.
            let is_clamped = this.chance(15) && index.ty == UINT;
            let index = match this.below(count - below + 1 + u32::from(is_clamped)) {
                0 => index,
                offset => this.with_constant(Op::IAdd, index, offset.into()),
            };
            if is_clamped { this.with_constant(Op::UMin, index, u64::from(count) - 1).id } else { index.id }
        })
    }

    fn new_index(&mut self, count: u32) -> usize {
        let ty = if self.chance(20) { INT } else { UINT };
        let is_invocation = self.chance(15) && ty == UINT;
        let value = if is_invocation { Value { id: self.invocation(), ty } } else { self.expression(ty, 0) };
        let power = (1 << count.ilog2() >> self.below(2)).max(2);
        let (index, below) = match self.below(4) {
            2 if ty == UINT => (self.with_constant(Op::UMod, value, count.into()), count),
            3 if ty == UINT => (self.with_constant(Op::UMin, value, u64::from(count) - 1), count),
            _ => (self.with_constant(Op::BitwiseAnd, value, u64::from(power) - 1), power),
        };
        let name = self.remember(index);
        self.function.names[name].below = Some(below);
        name
    }

    /// A pointer to a place in memory.
    pub fn address(&mut self, place: &Place) -> Id {
        self.chain(place, place.path.len()).0
    }

    /// A pointer to what the first `length` indices reach, and the type of that.
    fn chain(&mut self, place: &Place, length: usize) -> (Id, Type) {
        let Pointer { mut id, class, .. } = place.pointer();
        let type_after = |length: usize| place.path.get(length).map_or(place.ty, |&(ty, _)| ty);
        let middle = if self.chance(10) { length.saturating_sub(1) } else { 0 };
        for (start, end) in [(0, middle), (middle, length)].into_iter().filter(|(start, end)| start < end) {
            let mut operands = vec![id];
            operands.extend(place.path[start..end].iter().map(|&(_, index)| match index {
                Index::Constant(index) => self.module.uint(index),
                Index::Dynamic(id) => id,
            }));
            let pointer = self.module.pointer(class, type_after(end));
            id = self.result(Op::AccessChain, pointer, &operands);
        }
        (id, type_after(length))
    }

    /// How many indices go in the access chain. The rest are applied to the value that it points to.
    fn chain_length(&mut self, place: &Place) -> usize {
        let last_dynamic = place.path.iter().rposition(|(_, index)| matches!(index, Index::Dynamic(_)));
        let least = place.fixed.max(last_dynamic.map_or(0, |at| at + 1));
        if self.chance(12) { least.max(place.path.len().saturating_sub(1)) } else { place.path.len() }
    }

    pub fn load(&mut self, place: &Place) -> Value {
        let (whole, path) = match place.root {
            Root::Register(name) => (self.get(name), &place.path[..]),
            Root::Memory(Pointer { class, .. }) => {
                let length = self.chain_length(place);
                let (pointer, ty) = self.chain(place, length);
                (self.read(pointer, class, ty), &place.path[length..])
            }
        };
        let part = self.extract(whole, &literals(path));
        match path.last() {
            Some(&(_, Index::Dynamic(lane))) => self.compute(Op::VectorExtractDynamic, place.ty, &[part.id, lane]),
            _ => part,
        }
    }

    pub fn store(&mut self, place: &Place, value: Value) {
        match place.root {
            Root::Register(name) => {
                let whole = self.get(name);
                let changed = self.replaced(whole, &place.path, value);
                self.set(name, changed);
            }
            Root::Memory(Pointer { class, .. }) => {
                let length = self.chain_length(place);
                let (pointer, ty) = self.chain(place, length);
                let whole = if length < place.path.len() { self.read(pointer, class, ty) } else { value };
                let changed = self.replaced(whole, &place.path[length..], value);
                self.write(pointer, class, changed);
            }
        }
    }

    fn replaced(&mut self, whole: Value, path: &[(Type, Index)], mut part: Value) -> Value {
        let literals = literals(path);
        if let Some(&(_, Index::Dynamic(lane))) = path.last() {
            let vector = self.extract(whole, &literals);
            part = self.compute(Op::VectorInsertDynamic, vector.ty, &[vector.id, part.id, lane]);
        }
        self.insert(whole, &literals, part)
    }

    /// Somewhere that a statement may write.
    pub fn destination(&mut self, percent_in_buffers: u32) -> Option<Place> {
        let whole = match self.chance(percent_in_buffers) && !self.function.is_pure {
            true => self.writable_resource(),
            false => self.pick_name(|name| name.access == Access::Free).map(|name| self.place_of(name))?,
        };
        Some(self.any_part(whole))
    }

    /// Gives a pointer a name, so that later code reaches the place in two ways.
    pub fn name_a_pointer(&mut self) -> Option<()> {
        let place = self.destination(40)?;
        // Shared memory is open only until the next barrier.
        let class = place.class().filter(|&class| class != StorageClass::Workgroup && !place.path.is_empty())?;
        let mut id = self.address(&place);
        if self.chance(15) && self.has(Features::RARE_INSTRUCTIONS) {
            let pointer = self.module.pointer(class, place.ty);
            id = self.result(Op::CopyObject, pointer, &[id]);
        }
        self.name(place.ty, Home::Memory(Pointer { id, class, origin: Origin::Chain }), Access::Free);
        Some(())
    }
}
