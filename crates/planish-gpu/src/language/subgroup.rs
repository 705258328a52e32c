//! Operations among the invocations that a device runs in step. They need [`Features::SUBGROUPS`].
//!
//! A subgroup has 4 to 128 invocations, and only the device knows how many, and which of a workgroup's they are. Each
//! operation takes in those that are running it.

use planish_ir::{Op, Value};
use planish_spec::{BuiltIn, GroupOperation, Scope};

use super::grid::built_in;
use super::values::{IntoVal, Val};
use crate::capabilities::Features;
use crate::data::{Data, Integer, Kind, Vec4, Word};
use crate::record::{Recorder, record};

fn emit(r: &mut Recorder, op: Op, ty: planish_ir::Type, operands: &[Value], literals: &[u32]) -> Value {
    r.require(Features::SUBGROUPS);
    let scope = r.globals.u32_constant(Scope::Subgroup);
    r.emit(op, ty, &[&[scope], operands].concat(), literals)
}

#[track_caller]
fn collective<T: Data, R: Data>(op: Op, value: Val<T>, literals: &[u32]) -> Val<R> {
    Val::compute([value.handle], |r, operands| {
        let ty = r.ty(R::LAYOUT);
        emit(r, op, ty, &operands, literals)
    })
}

macro_rules! built_ins {
    ($($(#[$doc:meta])* $name:ident $built_in:ident;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $name() -> Val<u32> {
            record(|r| {
                r.require(Features::SUBGROUPS);
                Ok(())
            });
            built_in(BuiltIn::$built_in)
        }
    )*};
}

built_ins! {
    /// How many invocations a full subgroup has.
    size SubgroupSize;
    /// The invocation's index in its subgroup.
    lane SubgroupLocalInvocationId;
    /// The subgroup's index in its workgroup.
    index SubgroupId;
    /// How many subgroups the workgroup has.
    count NumSubgroups;
}

macro_rules! arithmetic {
    ($($(#[$doc:meta])* $name:ident $(+ $bound:ident)?: $reach:ident $unsigned:ident $signed:ident $float:ident;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $name<T: Word $(+ $bound)?>(value: impl IntoVal<T>) -> Val<T> {
            let op = match T::KIND {
                Kind::F32 => Op::$float,
                Kind::I32 => Op::$signed,
                _ => Op::$unsigned,
            };
            collective(op, value.into_val(), &[GroupOperation::$reach])
        }
    )*};
}

arithmetic! {
    sum: Reduce GroupNonUniformIAdd GroupNonUniformIAdd GroupNonUniformFAdd;
    /// The sum over this lane and those before it.
    inclusive_sum: InclusiveScan GroupNonUniformIAdd GroupNonUniformIAdd GroupNonUniformFAdd;
    /// The sum over the lanes before this one.
    exclusive_sum: ExclusiveScan GroupNonUniformIAdd GroupNonUniformIAdd GroupNonUniformFAdd;
    product: Reduce GroupNonUniformIMul GroupNonUniformIMul GroupNonUniformFMul;
    inclusive_product: InclusiveScan GroupNonUniformIMul GroupNonUniformIMul GroupNonUniformFMul;
    exclusive_product: ExclusiveScan GroupNonUniformIMul GroupNonUniformIMul GroupNonUniformFMul;
    min: Reduce GroupNonUniformUMin GroupNonUniformSMin GroupNonUniformFMin;
    max: Reduce GroupNonUniformUMax GroupNonUniformSMax GroupNonUniformFMax;
    and + Integer: Reduce GroupNonUniformBitwiseAnd GroupNonUniformBitwiseAnd GroupNonUniformBitwiseAnd;
    or + Integer: Reduce GroupNonUniformBitwiseOr GroupNonUniformBitwiseOr GroupNonUniformBitwiseOr;
    xor + Integer: Reduce GroupNonUniformBitwiseXor GroupNonUniformBitwiseXor GroupNonUniformBitwiseXor;
}

#[track_caller]
pub fn all(condition: impl IntoVal<bool>) -> Val<bool> {
    collective(Op::GroupNonUniformAll, condition.into_val(), &[])
}

#[track_caller]
pub fn any(condition: impl IntoVal<bool>) -> Val<bool> {
    collective(Op::GroupNonUniformAny, condition.into_val(), &[])
}

/// A bit for each lane in which the condition holds. Lane 0 has the lowest bit of `x`.
#[track_caller]
pub fn ballot(condition: impl IntoVal<bool>) -> Val<Vec4<u32>> {
    collective(Op::GroupNonUniformBallot, condition.into_val(), &[])
}

/// Holds in the first lane that is running, and in no other.
#[track_caller]
pub fn elect() -> Val<bool> {
    let lane = lane();
    lane.eq(first::<u32>(lane))
}

/// Moves a value of any type in 32-bit pieces, which are all that some devices can move.
#[track_caller]
fn exchange<T: Data>(op: Op, value: Val<T>, lane: Option<Val<u32>>) -> Val<T> {
    let mut words = value.to_words();
    for word in &mut words {
        *word = Val::try_compute([word.handle], |r, [word]| {
            let lane = lane.map(|lane| r.value(lane.handle)).transpose()?;
            Ok(emit(r, op, r.type_of(word), &[&[word], lane.as_slice()].concat(), &[]))
        });
    }
    Val::from_words(&words)
}

/// The value of the first lane that is running.
#[track_caller]
pub fn first<T: Data>(value: impl IntoVal<T>) -> Val<T> {
    exchange(Op::GroupNonUniformBroadcastFirst, value.into_val(), None)
}

macro_rules! shuffles {
    ($($(#[$doc:meta])* $name:ident($lane:ident) $op:ident;)*) => {$(
        $(#[$doc])*
        ///
        /// If there is no such lane, or it is not running, the result may be anything.
        #[track_caller]
        pub fn $name<T: Data>(value: impl IntoVal<T>, $lane: impl IntoVal<u32>) -> Val<T> {
            exchange(Op::$op, value.into_val(), Some($lane.into_val()))
        }
    )*};
}

shuffles! {
    /// The value of another lane.
    shuffle(lane) GroupNonUniformShuffle;
    /// The value of the lane `lane() ^ mask`. Every lane must give the same mask.
    shuffle_xor(mask) GroupNonUniformShuffleXor;
    /// The value of the lane `lane() - distance`. Every lane must give the same distance.
    shuffle_up(distance) GroupNonUniformShuffleUp;
    /// The value of the lane `lane() + distance`. Every lane must give the same distance.
    shuffle_down(distance) GroupNonUniformShuffleDown;
}
