//! What an instruction does besides computing a value: its opcode's [`Effect`], applied to its operands.
//! Every pass asks here.

use std::ops::{BitOr, BitOrAssign};

use bitflags::bitflags;
use planish_spec::MemoryAccess;

use crate::opcodes::{self, Effect};
use crate::{Decorations, Inst, Marks, Memory, Role, Shape, Value, View};

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Hazards: u8 {
        /// It must run even if nothing uses it, and in order with others of its kind.
        const ORDERED = 1;
        /// Its behaviour is undefined on some operands, so it must not run where it would not have.
        const TRAPS = 1 << 1;
        /// It depends on which invocations are active, so it must not move in or out of a construct.
        const CONVERGENT = 1 << 2;
        /// An earlier, equal instruction is no substitute for it.
        const UNIQUE = 1 << 3;
        /// It may end the invocation.
        const ENDS = 1 << 4;
        /// It may never finish.
        const HANGS = 1 << 5;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub hazards: Hazards,
    pub reads: Memory,
    pub writes: Memory,
}

bitflags! {
    /// What a function does with a pointer that it is passed.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ParamUse: u8 {
        const READ = 1;
        const WRITTEN = 1 << 1;
        /// It is used in some way other than to load and store.
        const ESCAPED = 1 << 2;
    }
}

/// What a call to a function does. [`Memory::FUNCTION`] stands for the caller's variables only.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    pub effects: Effects,
    /// One for each parameter; empty where that is not a pointer.
    pub params: Vec<ParamUse>,
}

impl Effects {
    pub const NONE: Effects = Effects::hazards(Hazards::empty());
    pub const TRAPS: Effects = Effects::hazards(Hazards::TRAPS);
    pub const CONVERGENT: Effects = Effects::hazards(Hazards::CONVERGENT);
    /// The active invocations run it together.
    pub const COLLECTIVE: Effects = Effects::hazards(Hazards::CONVERGENT.union(Hazards::UNIQUE).union(Hazards::TRAPS));
    /// It orders, and may read and write, all that other invocations can reach.
    pub const SYNCHRONISES: Effects = Effects {
        hazards: Effects::COLLECTIVE.hazards.union(Hazards::ORDERED),
        reads: Memory::SHARED,
        writes: Memory::SHARED,
    };
    const READS_CONSTANT: Effects = Effects { reads: Memory::CONSTANT, ..Effects::TRAPS };
    const WORST: Effects = Effects { hazards: Hazards::all(), reads: Memory::all(), writes: Memory::WRITABLE };

    pub const fn hazards(hazards: Hazards) -> Effects {
        Effects { hazards, reads: Memory::empty(), writes: Memory::empty() }
    }

    /// A read through a descriptor. If that may be one of an array, all the active invocations must choose the same.
    #[inline]
    pub fn reads_descriptor(may_be_in_array: bool) -> Effects {
        if may_be_in_array { Effects::READS_CONSTANT | Effects::CONVERGENT } else { Effects::READS_CONSTANT }
    }

    /// The second literal of a `Foreign` instruction that has these effects.
    pub fn to_word(self) -> u32 {
        u32::from_le_bytes([self.hazards.bits(), self.reads.bits(), self.writes.bits(), 0])
    }

    pub(crate) fn from_word(word: u32) -> Effects {
        let [hazards, reads, writes, _] = word.to_le_bytes();
        let [reads, writes] = [reads, writes].map(Memory::from_bits_truncate);
        Effects { hazards: Hazards::from_bits_truncate(hazards), reads, writes }
    }

    /// Whether it may be removed if its result is unused.
    #[inline]
    pub fn is_removable(self) -> bool {
        self.writes.is_empty() & !self.hazards.intersects(Hazards::ORDERED | Hazards::ENDS | Hazards::HANGS)
    }

    /// Whether an equal instruction that dominates it may stand for it, if nothing wrote what it reads.
    #[inline]
    pub fn is_mergeable(self) -> bool {
        self.is_removable() & !self.hazards.contains(Hazards::UNIQUE)
    }

    /// Whether it may run at any earlier point from which it was sure to be reached, if nothing
    /// between writes what it reads.
    #[inline]
    pub fn is_movable(self) -> bool {
        self.is_mergeable() & !self.hazards.contains(Hazards::CONVERGENT)
    }

    /// Whether it may run even where it would not have, if nothing between writes what it reads.
    #[inline]
    pub fn is_speculatable(self) -> bool {
        self.is_movable() && !self.hazards.contains(Hazards::TRAPS)
    }

    /// Whether an access does nothing but read or write, so that it may be split, repeated or removed where it stands.
    #[inline]
    pub fn is_plain(self) -> bool {
        (Hazards::TRAPS | Hazards::CONVERGENT).contains(self.hazards)
    }

    /// Whether a plain access may also move into or out of a construct.
    #[inline]
    pub fn is_movable_access(self) -> bool {
        self.is_plain() & !self.hazards.contains(Hazards::CONVERGENT)
    }

    /// Whether this and `other` may give other results if they change places, judged by classes of memory alone.
    /// It leaves aside whether both still run: see [`Effects::is_speculatable`].
    #[inline]
    pub fn conflicts_with(self, other: Effects) -> bool {
        self.writes.intersects(other.reads | other.writes)
            | other.writes.intersects(self.reads)
            | (self.hazards & other.hazards).contains(Hazards::ORDERED)
    }

    /// Whether its result depends on memory that can change.
    #[inline]
    pub fn reads_writable(self) -> bool {
        self.reads.intersects(Memory::WRITABLE)
    }

    /// Whether what follows it may not be reached.
    #[inline]
    pub fn may_stop(self) -> bool {
        self.hazards.intersects(Hazards::ENDS | Hazards::HANGS)
    }
}

impl BitOr for Effects {
    type Output = Effects;

    #[inline]
    fn bitor(self, other: Effects) -> Effects {
        Effects {
            hazards: self.hazards | other.hazards,
            reads: self.reads | other.reads,
            writes: self.writes | other.writes,
        }
    }
}

impl BitOrAssign for Effects {
    #[inline]
    fn bitor_assign(&mut self, other: Effects) {
        *self = *self | other;
    }
}

impl View<'_> {
    /// The effects of a local instruction. Jumps and the markers of constructs have none of their own.
    #[inline(always)]
    pub fn effects(self, at: Value) -> Effects {
        let inst = &self.body[at];
        let mut effects = match opcodes::effect(inst.op) {
            Effect::Pure => Effects::NONE,
            Effect::Traps => Effects::TRAPS,
            effect @ (Effect::Loads | Effect::Stores) => {
                self.access(self.body.values_of(inst)[0], self.body.literals_of(inst), effect == Effect::Stores)
            }
            effect => self.apply(effect, at),
        };
        if inst.decorations != Decorations::NONE && self.marks(at).intersects(Marks::NO_WRAP | Marks::OTHER) {
            // The decoration may promise something that holds only where the instruction stands.
            effects |= Effects::TRAPS;
        }
        if self.globals.features.has_cooperative_types && self.is_cooperative(at) {
            effects |= Effects::COLLECTIVE;
        }
        effects
    }

    /// See [`Effects::is_plain`].
    #[inline]
    pub fn is_plain_access(self, at: Value) -> bool {
        self.effects(at).is_plain()
    }

    /// A quick test, which most of the instructions that have no effects pass, and no others.
    #[inline(always)]
    pub fn is_plainly_pure(self, inst: &Inst) -> bool {
        (opcodes::effect(inst.op) == Effect::Pure)
            & (inst.decorations == Decorations::NONE)
            & !self.globals.features.has_cooperative_types
    }

    /// The effects of `at`, whose opcode has `effect`. [`View::effects`] has the commonest cases inline.
    fn apply(self, effect: Effect, at: Value) -> Effects {
        let (values, literals) = (|| self.body.values(at), || self.body.literals(at));
        match effect {
            Effect::Pure | Effect::Control => Effects::NONE,
            Effect::Divides if self.globals.is_defined_with(self.op(at), self.ty(at), values()[1]) => Effects::NONE,
            Effect::Divides | Effect::Traps => Effects::TRAPS,
            Effect::Allocates => Effects::hazards(Hazards::UNIQUE),
            Effect::Loads => self.access(values()[0], literals(), false),
            Effect::Stores => self.access(values()[0], literals(), true),
            Effect::Copies if literals().is_empty() => {
                self.access(values()[0], &[], true) | self.access(values()[1], &[], false)
            }
            Effect::StoresPart => self.access(values()[1], &[], true),
            Effect::AtomicAccess => self.synchronised_access(values()[0]),
            Effect::ReadsDescriptor => Effects::reads_descriptor(self.globals.features.has_descriptor_arrays),
            Effect::ReadsWithQuad => Effects::READS_CONSTANT | Effects::CONVERGENT,
            Effect::ReadsTexel if self.is_plain_texel_access(at) => {
                Effects { reads: Memory::BUFFER, ..Effects::hazards(Hazards::TRAPS | Hazards::UNIQUE) }
            }
            Effect::WritesTexel if self.is_plain_texel_access(at) => {
                Effects { writes: Memory::BUFFER, ..Effects::TRAPS }
            }
            Effect::ReadsTexel | Effect::WritesTexel | Effect::Synchronises => Effects::SYNCHRONISES,
            Effect::Convergent => Effects::CONVERGENT,
            Effect::Collective => Effects::COLLECTIVE,
            Effect::LoadsTogether => self.access(values()[0], literals(), false) | Effects::COLLECTIVE,
            Effect::StoresTogether => self.access(values()[0], literals(), true) | Effects::COLLECTIVE,
            Effect::Calls => self.globals.summary(values()[0]).map_or(Effects::WORST, |summary| summary.effects),
            Effect::Foreign => Effects::from_word(literals()[1]),
            Effect::Copies | Effect::Unknown => Effects::WORST,
        }
    }

    /// A load or store, given the literals of its memory operands.
    #[inline(always)]
    fn access(self, pointer: Value, memory_operands: &[u32], writes: bool) -> Effects {
        let place = self.place(pointer);
        let hints = MemoryAccess::Aligned | MemoryAccess::Nontemporal;
        if place.volatile || memory_operands.first().is_some_and(|mask| mask & !hints != 0) {
            return self.synchronised_access(pointer);
        }
        let hazards = if place.uniformly_indexed { Effects::TRAPS | Effects::CONVERGENT } else { Effects::TRAPS };
        match writes {
            true if place.memory == Memory::CONSTANT => Effects::WORST,
            true => Effects { writes: place.memory, ..hazards },
            false => Effects { reads: place.memory, ..hazards },
        }
    }

    #[cold]
    fn synchronised_access(self, pointer: Value) -> Effects {
        let memory = self.place(pointer).memory & Memory::WRITABLE;
        Effects::SYNCHRONISES | Effects { reads: memory, writes: memory, ..Effects::NONE }
    }

    fn is_plain_texel_access(self, at: Value) -> bool {
        // MakeTexelAvailable, MakeTexelVisible, NonPrivateTexel and VolatileTexel.
        const MEMORY_MODEL_OPERANDS: u32 = 0xF00;
        !self.globals.features.has_volatile
            && self.body.literals(at).first().is_none_or(|mask| mask & MEMORY_MODEL_OPERANDS == 0)
    }

    #[cold]
    fn is_cooperative(self, at: Value) -> bool {
        let operands = self.body.values(at).iter().copied();
        self.body.role(at) == Role::Plain && operands.chain([at]).any(|value| self.shape(value) == Shape::Cooperative)
    }
}
