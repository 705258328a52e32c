//! Finding an instruction by its contents.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use crate::{Code, Inst, Value};

/// All that makes two instructions equal, which leaves out their origins.
#[derive(Clone, Copy)]
pub struct Key<'a> {
    inst: Inst,
    values: &'a [Value],
    literals: &'a [u32],
}

impl<'a> Key<'a> {
    #[inline]
    pub fn new(inst: Inst, values: &'a [Value], literals: &'a [u32]) -> Key<'a> {
        Key { inst, values, literals }
    }

    #[inline]
    pub fn of(code: &'a Code, at: Value) -> Key<'a> {
        Key::new(code[at], code.values(at), code.literals(at))
    }

    #[inline]
    fn digest(&self) -> u32 {
        let mut hasher = FxHasher::default();
        (self.inst.op, self.inst.ty).hash(&mut hasher);
        self.values.iter().for_each(|value| value.hash(&mut hasher));
        self.literals.iter().for_each(|literal| literal.hash(&mut hasher));
        hasher.finish() as u32
    }

    #[inline]
    pub fn matches(&self, code: &Code, at: Value) -> bool {
        let other = &code[at];
        (other.op, other.ty, other.decorations) == (self.inst.op, self.inst.ty, self.inst.decorations)
            && code.values(at).iter().eq(self.values)
            && code.literals(at).iter().eq(self.literals)
    }
}

/// A set of instructions of one [`Code`], which must not change while they are in it.
#[derive(Clone, Debug, Default)]
pub struct InstTable(HashTable<(u32, Value)>);

impl InstTable {
    pub fn with_capacity(instructions: usize) -> InstTable {
        InstTable(HashTable::with_capacity(instructions))
    }

    #[inline]
    pub fn get(&self, code: &Code, key: Key) -> Option<Value> {
        let digest = key.digest();
        self.0.find(spread(digest), |&(other, at)| other == digest && key.matches(code, at)).map(|&(_, at)| at)
    }

    /// The table's instruction that equals `key`, which if there was none is now `default`.
    #[inline]
    pub fn entry(&mut self, code: &Code, key: Key, default: Value) -> &mut Value {
        let digest = key.digest();
        let same = |&(other, at): &(u32, Value)| other == digest && key.matches(code, at);
        &mut self.0.entry(spread(digest), same, |&(digest, _)| spread(digest)).or_insert((digest, default)).into_mut().1
    }
}

/// The table reads both ends of a 64-bit hash.
#[inline]
fn spread(digest: u32) -> u64 {
    u64::from(digest) << 32 | u64::from(digest)
}
