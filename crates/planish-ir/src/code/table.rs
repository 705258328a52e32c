//! Finding an instruction by its contents.

use crate::{Code, Decorations, Inst, Op, Type, Value, first_three};

/// All that makes two instructions equal, which leaves out their origins.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    op: Op,
    ty: Type,
    decorations: Decorations,
    values: &'a [Value],
    literals: &'a [u32],
}

impl<'a> Key<'a> {
    #[inline(always)]
    pub fn new(inst: Inst, values: &'a [Value], literals: &'a [u32]) -> Key<'a> {
        Key { op: inst.op, ty: inst.ty, decorations: inst.decorations, values, literals }
    }

    #[inline(always)]
    pub fn of(code: &'a Code, at: Value) -> Key<'a> {
        let inst = &code[at];
        Key::new(*inst, code.values_of(inst), code.literals_of(inst))
    }

    #[inline]
    fn digest(&self) -> u32 {
        let short = digest(self.op, self.ty, first_three(self.values), self.literals.first().copied().unwrap_or(0));
        let rest = self.values.iter().skip(3).map(|value| value.bits()).chain(self.literals.iter().skip(1).copied());
        rest.fold(short, |hash, word| (mix(mix(0, pair(hash, word)), 0) >> 32) as u32)
    }

    #[inline]
    pub fn matches(&self, code: &Code, at: Value) -> bool {
        let other = &code[at];
        (other.op, other.ty, other.decorations) == (self.op, self.ty, self.decorations)
            && code.values_of(other).iter().eq(self.values)
            && code.literals_of(other).iter().eq(self.literals)
    }
}

#[inline(always)]
fn digest(op: Op, ty: Type, [a, b, c]: [Value; 3], literal: u32) -> u32 {
    let words = [pair(a.bits(), b.bits()), pair(c.bits(), literal), pair(op.0.into(), ty.0.bits())];
    (words.into_iter().fold(0, mix) >> 32) as u32
}

#[inline(always)]
fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(32) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[inline(always)]
fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// A set of instructions of one [`Code`], which must not change while they are in it.
///
/// Nearly every instruction is looked up here in each of several passes, and most are not found. With nothing
/// ever removed, plain linear probing does that in a third of the steps of a general hash table.
#[derive(Clone, Debug, Default)]
pub struct InstTable {
    /// Digests and instructions. At most a third of the slots are taken, and a free one holds `NONE`.
    slots: Vec<(u32, Value)>,
    /// How many more may be taken.
    room: usize,
}

const FREE: (u32, Value) = (u32::MAX, Value::NONE);

impl InstTable {
    pub fn with_capacity(instructions: usize) -> InstTable {
        InstTable { slots: vec![FREE; instructions * 3], room: instructions }
    }

    #[inline]
    pub fn get(&self, code: &Code, key: Key) -> Option<Value> {
        if self.slots.is_empty() {
            return None;
        }
        self.slots[self.probe(key.digest(), |at| key.matches(code, at))].1.some()
    }

    /// The table's instruction that equals `key`, which if there was none is now `default`.
    #[inline]
    pub fn entry(&mut self, code: &Code, key: Key, default: Value) -> &mut Value {
        self.find_or_add(key.digest(), |at| key.matches(code, at), default)
    }

    /// The table's instruction that equals `own`, which if there was none is now that itself.
    #[inline(always)]
    pub fn entry_of(&mut self, code: &Code, own: Value) -> &mut Value {
        let inst = &code[own];
        let digest = match inst.short_operands() {
            Some((values, literal)) => digest(inst.op, inst.ty, values, literal),
            None => Key::of(code, own).digest(),
        };
        self.find_or_add(digest, |at| Key::of(code, own).matches(code, at), own)
    }

    #[inline(always)]
    fn find_or_add(&mut self, digest: u32, is_wanted: impl Fn(Value) -> bool, default: Value) -> &mut Value {
        if self.room == 0 {
            self.grow();
        }
        let index = self.probe(digest, is_wanted);
        let slot = &mut self.slots[index];
        if slot.1 == Value::NONE {
            *slot = (digest, default);
            self.room -= 1;
        }
        &mut slot.1
    }

    /// The slot of the instruction with this digest that passes the test, or else a free one for it.
    #[inline(always)]
    fn probe(&self, digest: u32, is_wanted: impl Fn(Value) -> bool) -> usize {
        let mut index = ((u64::from(digest) * self.slots.len() as u64) >> 32) as usize;
        loop {
            let (other, at) = self.slots[index];
            if at == Value::NONE || (other == digest && is_wanted(at)) {
                return index;
            }
            index = if index + 1 == self.slots.len() { 0 } else { index + 1 };
        }
    }

    #[cold]
    fn grow(&mut self) {
        let old = std::mem::replace(self, InstTable::with_capacity(self.slots.len().max(8)));
        for slot in old.slots.into_iter().filter(|&(_, at)| at != Value::NONE) {
            let index = self.probe(slot.0, |_| false);
            self.slots[index] = slot;
            self.room -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_instruction_after_growing() {
        let (mut code, mut table) = (Code::default(), InstTable::default());
        let inst = Inst::untyped(Op::Constant);
        for number in 0..1000 {
            let literals = vec![number << 22; 1 + number as usize % 2];
            assert_eq!(table.get(&code, Key::new(inst, &[], &literals)), None);
            let at = code.push(inst, &[], &literals);
            assert_eq!(*table.entry_of(&code, at), at);
        }
        for at in code.iter() {
            assert_eq!(table.get(&code, Key::of(&code, at)), Some(at));
            assert_eq!(*table.entry(&code, Key::of(&code, at), code.end()), at);
        }
    }
}
