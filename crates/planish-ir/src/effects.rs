//! The one table of what instructions do besides computing a value. Every pass asks it, and
//! whatever it does not list gets the worst answer.

use std::ops::{BitOr, BitOrAssign};

use bitflags::bitflags;
use planish_spec::MemoryAccess;

use crate::{Decorations, Inst, Marks, Memory, Op, Role, Shape, Value, View};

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
    const WORST: Effects = Effects { hazards: Hazards::all(), reads: Memory::all(), writes: Memory::WRITABLE };

    pub const fn hazards(hazards: Hazards) -> Effects {
        Effects { hazards, reads: Memory::empty(), writes: Memory::empty() }
    }

    /// The second literal of a `Foreign` instruction that has these effects.
    pub fn to_word(self) -> u32 {
        u32::from_le_bytes([self.hazards.bits(), self.reads.bits(), self.writes.bits(), 0])
    }

    fn from_word(word: u32) -> Effects {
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

const TRAPS: Effects = Effects::hazards(Hazards::TRAPS);
const CONVERGENT: Effects = Effects::hazards(Hazards::CONVERGENT);
const COLLECTIVE: Effects = Effects::hazards(Hazards::CONVERGENT.union(Hazards::UNIQUE).union(Hazards::TRAPS));
const READS_CONSTANT: Effects = Effects { reads: Memory::CONSTANT, ..TRAPS };
/// Orders, and may read and write, all that other invocations can reach.
const SYNCHRONISES: Effects =
    Effects { hazards: COLLECTIVE.hazards.union(Hazards::ORDERED), reads: Memory::SHARED, writes: Memory::SHARED };

/// The instructions that have no effect at all. They are most of any shader, so they are looked up.
#[inline(always)]
fn is_arithmetic(op: Op) -> bool {
    const RUNS: [(Op, Op); 9] = [
        (Op::VectorShuffle, Op::Transpose),
        (Op::ConvertSToF, Op::ConvertUToPtr),
        (Op::Bitcast, Op::FMul),
        (Op::FDiv, Op::FDiv),
        (Op::FRem, Op::BitCount),
        (Op::Round, Op::MatrixInverse),
        (Op::ModfStruct, Op::Fma),
        (Op::FrexpStruct, Op::FindUMsb),
        (Op::NMin, Op::NClamp),
    ];
    static TABLE: [bool; 1 << 16] = {
        let (mut table, mut run) = ([false; 1 << 16], 0);
        while run < RUNS.len() {
            let mut number = RUNS[run].0.0;
            while number <= RUNS[run].1.0 {
                table[number as usize] = true;
                number += 1;
            }
            run += 1;
        }
        table
    };
    TABLE[usize::from(op.0)]
}

impl View<'_> {
    /// The effects of a local instruction. Jumps and the markers of constructs have none of their own.
    #[inline(always)]
    pub fn effects(self, at: Value) -> Effects {
        let inst = &self.body[at];
        let mut effects = match inst.op {
            op if is_arithmetic(op) => Effects::NONE,
            // An index out of bounds is undefined even if nothing is accessed through the result.
            Op::AccessChain => TRAPS,
            Op::Load | Op::Store => self.effects_of_access(inst),
            op => self.effects_of_opcode(at, op),
        };
        if inst.decorations != Decorations::NONE && self.marks(at).intersects(Marks::NO_WRAP | Marks::OTHER) {
            // The decoration may promise something that holds only where the instruction stands.
            effects |= TRAPS;
        }
        if self.globals.features.has_cooperative_types && self.is_cooperative(at) {
            effects |= COLLECTIVE;
        }
        effects
    }

    /// A quick test, which most of the instructions that have no effects pass, and no others.
    #[inline(always)]
    pub fn is_plainly_pure(self, inst: &Inst) -> bool {
        is_arithmetic(inst.op) & (inst.decorations == Decorations::NONE) & !self.globals.features.has_cooperative_types
    }

    #[inline(always)]
    fn effects_of_access(self, inst: &Inst) -> Effects {
        self.access(self.body.values_of(inst)[0], self.body.literals_of(inst), inst.op == Op::Store)
    }

    fn effects_of_opcode(self, at: Value, op: Op) -> Effects {
        let between = |first: Op, last: Op| (first..=last).contains(&op);
        let values = || self.body.values(at);
        // One of an array of descriptors must be the same for all the active invocations.
        let reads_descriptor =
            || if self.globals.features.has_descriptor_arrays { READS_CONSTANT | CONVERGENT } else { READS_CONSTANT };
        match op {
            Op::CopyLogical | Op::CompositeConstructReplicateEXT | Op::Cast => Effects::NONE,
            Op::UDiv | Op::UMod | Op::SDiv | Op::SRem | Op::SMod => {
                if self.globals.is_defined_with(op, self.ty(at), values()[1]) { Effects::NONE } else { TRAPS }
            }
            Op::ConvertFToU | Op::ConvertFToS | Op::VectorExtractDynamic | Op::VectorInsertDynamic => TRAPS,

            _ if Role::of(op) != Role::Plain => match op {
                Op::Return | Op::ReturnValue | Op::Unreachable => Effects::NONE,
                _ if Role::of(op) == Role::Leave => Effects::WORST,
                _ => Effects::NONE,
            },
            Op::Foreign => Effects::from_word(self.body.literals(at)[1]),
            Op::Variable => Effects::hazards(Hazards::UNIQUE),
            Op::FunctionCall => self.globals.summary(values()[0]).map_or(Effects::WORST, |summary| summary.effects),

            Op::Modf | Op::Frexp => self.access(values()[1], &[], true),
            Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => {
                READS_CONSTANT | CONVERGENT
            }
            Op::FmaKHR | Op::ImageSparseTexelsResident | Op::CooperativeMatrixLengthKHR => Effects::NONE,
            Op::BitcastExtractEXT | Op::PoisonKHR | Op::FreezeKHR => Effects::NONE,
            Op::FDot2MixAcc32VALVE | Op::FDot2MixAcc16VALVE | Op::FDot4MixAcc32VALVE => Effects::NONE,
            _ if between(Op::SDot, Op::SUDot) => Effects::NONE,
            _ if between(Op::SDotAccSat, Op::SUDotAccSat) => TRAPS,

            Op::InBoundsAccessChain | Op::PtrAccessChain | Op::UntypedAccessChainKHR | Op::ImageTexelPointer => TRAPS,
            Op::SampledImage | Op::Image => TRAPS,
            Op::ArrayLength => reads_descriptor(),
            Op::CopyMemory if self.body.literals(at).is_empty() => {
                self.access(values()[0], &[], true) | self.access(values()[1], &[], false)
            }

            _ if between(Op::DPdx, Op::FwidthCoarse) => CONVERGENT,
            Op::ImageSampleImplicitLod
            | Op::ImageSampleDrefImplicitLod
            | Op::ImageSampleProjImplicitLod
            | Op::ImageSampleProjDrefImplicitLod
            | Op::ImageSparseSampleImplicitLod
            | Op::ImageSparseSampleDrefImplicitLod
            | Op::ImageQueryLod => READS_CONSTANT | CONVERGENT,
            // With an extension, a gather takes a bias and so an implicit level of detail.
            Op::ImageGather | Op::ImageDrefGather | Op::ImageSparseGather | Op::ImageSparseDrefGather => {
                READS_CONSTANT | CONVERGENT
            }
            Op::ImageGatherQCOM => READS_CONSTANT | CONVERGENT,
            Op::ImageSampleExplicitLod
            | Op::ImageSampleDrefExplicitLod
            | Op::ImageSampleProjExplicitLod
            | Op::ImageSampleProjDrefExplicitLod
            | Op::ImageSparseSampleExplicitLod
            | Op::ImageSparseSampleDrefExplicitLod
            | Op::ImageFetch
            | Op::ImageSparseFetch => reads_descriptor(),
            _ if between(Op::ImageQueryFormat, Op::ImageQuerySamples) => reads_descriptor(),
            Op::ImageRead | Op::ImageSparseRead if self.is_plain_texel_access(at) => {
                Effects { reads: Memory::BUFFER, ..Effects::hazards(Hazards::TRAPS | Hazards::UNIQUE) }
            }
            Op::ImageWrite if self.is_plain_texel_access(at) => Effects { writes: Memory::BUFFER, ..TRAPS },
            Op::ImageRead | Op::ImageSparseRead | Op::ImageWrite => SYNCHRONISES,

            _ if between(Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap) => COLLECTIVE,
            Op::GroupNonUniformRotateKHR | Op::GroupNonUniformQuadAllKHR | Op::GroupNonUniformQuadAnyKHR => COLLECTIVE,
            Op::CooperativeMatrixMulAddKHR | Op::CooperativeMatrixTransposeNV => COLLECTIVE,
            Op::CooperativeMatrixConvertUseEXT | Op::CooperativeMatrixGetCoordinateEXT => COLLECTIVE,
            // These run a function of the module any number of times, in any invocation.
            Op::CooperativeMatrixReduceEXT | Op::CooperativeMatrixPerElementOpEXT => Effects::WORST,
            Op::PredicatedLoadINTEL => self.access(values()[0], self.body.literals(at), false),
            Op::PredicatedStoreINTEL => self.access(values()[0], self.body.literals(at), true),
            Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT => SYNCHRONISES,
            Op::ControlBarrier | Op::MemoryBarrier => SYNCHRONISES,
            Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT => self.synchronised_access(values()[0]),
            _ if between(Op::AtomicLoad, Op::AtomicXor) => self.synchronised_access(values()[0]),
            Op::CooperativeMatrixLoadKHR => self.access(values()[0], self.body.literals(at), false) | COLLECTIVE,
            Op::CooperativeMatrixStoreKHR => self.access(values()[0], self.body.literals(at), true) | COLLECTIVE,
            _ => Effects::WORST,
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
        let hazards = if place.uniformly_indexed { TRAPS | CONVERGENT } else { TRAPS };
        match writes {
            true if place.memory == Memory::CONSTANT => Effects::WORST,
            true => Effects { writes: place.memory, ..hazards },
            false => Effects { reads: place.memory, ..hazards },
        }
    }

    #[cold]
    fn synchronised_access(self, pointer: Value) -> Effects {
        let memory = self.place(pointer).memory & Memory::WRITABLE;
        SYNCHRONISES | Effects { reads: memory, writes: memory, ..Effects::NONE }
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

#[cfg(test)]
mod tests {
    use planish_spec::{ExtSet, grammar};

    use super::*;

    #[test]
    fn only_the_glsl_instructions_that_take_a_pointer_have_effects() {
        let all = grammar::instructions().iter().map(|info| info.op);
        let glsl = all.filter(|op| matches!(op.extended(), Some((ExtSet::Glsl, _))));
        assert_eq!(
            glsl.filter(|&op| !is_arithmetic(op)).collect::<Vec<_>>(),
            [Op::Modf, Op::Frexp, Op::InterpolateAtCentroid, Op::InterpolateAtSample, Op::InterpolateAtOffset]
        );
    }
}
