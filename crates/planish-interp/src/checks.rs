//! What a run is asked to watch for, and what it saw.

use std::collections::BTreeMap;

use planish_spec::arith::Number;

use crate::{Action, Binding, Fault, FaultKind, Handle, Label, NonUniform};

/// How strictly to run. The default reports everything.
#[derive(Clone, Debug)]
pub struct Checks {
    /// Faults that are noted in the [`Report`] and, where [`FaultKind`] allows, do not end the run.
    pub tolerated: Vec<FaultKind>,
    /// Whether to look for data races, which takes memory: 4 to 16 times that of the writable buffers.
    pub races: bool,
    /// How many scalar operations may be issued for one workgroup.
    pub step_limit: u64,
    /// Any number but 0 seeds other choices that a device may make: the rounding of floats, the
    /// sign of a zero, what becomes of a NaN or a denormal, and how fine a derivative is. An even number changes
    /// only the rounding. See also [`Checks::ONLY_CONTRACTION`].
    pub variation: u64,
    /// Whether to fill [`Report::accesses`], [`Report::reads`], [`Report::nonzero`] and [`Report::comparisons`].
    pub trace: bool,
}

impl Checks {
    /// A flag in [`Checks::variation`]: only the arithmetic that `NoContraction` could have pinned is varied.
    pub const ONLY_CONTRACTION: u64 = 1 << 63;
}

impl Default for Checks {
    fn default() -> Checks {
        Checks { tolerated: Vec::new(), races: true, step_limit: 50_000_000, variation: 0, trace: false }
    }
}

/// What happened in a run, besides its writes to [`Resources`](crate::Resources).
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The first fault of each tolerated kind.
    pub tolerated: Vec<Fault>,
    /// Whether a write raced with an earlier read. That read's value counted as defined, though a device may give another.
    pub has_overtaken_read: bool,
    pub accesses: Accesses,
    /// What the stage gave, for each of its invocations, vertices, primitives, patches or workgroups.
    pub outputs: Vec<Outputs>,
    /// For each of `outputs`, whose they are.
    pub labels: Vec<Label>,
    /// What invocations did besides writing memory and outputs, each one's in order.
    pub effects: Vec<Effect>,
    /// For each of [`Program::blocks`](crate::Program::blocks), whether it ran.
    pub blocks: Vec<bool>,
    /// For each edge between blocks, whether it was taken.
    pub edges: Vec<bool>,
    /// The most scalar operations that were issued for one workgroup.
    pub steps: u64,
    /// A measure of the time that the run took which is the same on every host: about one for each
    /// operation of each invocation.
    pub work: u64,
    /// What each load read the first time that it ran. A search for inputs starts from these.
    pub reads: Vec<Read>,
    /// For each scalar operation, whether it gave anything but zero. An operation that always gives zero can hide a
    /// fault in its operands.
    pub nonzero: Vec<bool>,
    /// The operands of each comparison the first time that it ran, and a switch's selector with each case.
    pub comparisons: Vec<[Number; 2]>,
}

/// What a driver would have known of a run's accesses, and what their results rest on.
#[derive(Clone, Debug, Default)]
pub struct Accesses {
    /// The bindings of which invocations used different descriptors at once, with the weakest mark on such an access.
    pub divergent: BTreeMap<Binding, NonUniform>,
    /// Where each load and store first went and whether it wrote, with the [`planish_spec::MemoryAccess`] operands that
    /// all of those had. Image operands count as their like, and [`Accesses::COHERENT`] and the rest have bits too.
    pub operands: BTreeMap<(MemoryPlace, bool), u32>,
    /// How many were `Volatile`, by an operand or by a decoration.
    pub volatile: u64,
    /// Whether a read-only binding gave what had been written through another.
    pub has_stale_load: bool,
    /// The offset in words of the first access chain that had an index out of range, used or not.
    pub stray_chain: Option<u32>,
    /// Digests of the invocations that made atomic operations: in any order, and in the order that they had.
    pub atomics: u64,
    pub atomic_order: u64,
}

impl Accesses {
    /// This and the next three are bits of [`Accesses::operands`]. The variable, or a member on the way, has this decoration.
    pub const COHERENT: u32 = 1 << 28;
    pub const VOLATILE: u32 = 1 << 29;
    /// It is to writable memory, in a fragment's critical section.
    pub const INTERLOCKED: u32 = 1 << 30;
    /// No `NonWritable` or `NonReadable` on its binding denies it.
    pub const PERMITTED: u32 = 1 << 31;

    pub(crate) fn note_divergent(&mut self, binding: Binding, mark: NonUniform) {
        let weakest = self.divergent.entry(binding).or_insert(mark);
        *weakest = mark.min(*weakest);
    }
}

/// A place in memory, named in a way that holds for any module with the same interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MemoryPlace {
    /// With the offset in bytes.
    Bound(Binding, u64),
    Workgroup,
    Address(u64),
}

/// A value for each of [`Interface::outputs`](crate::Interface), if it is defined and belongs to what is
/// [labelled](Label); `None` for a discarded fragment. The list ends with the last that belongs.
pub type Outputs = Option<Vec<Option<u64>>>;

/// One call that an optimiser must keep, with its arguments and its place among the invocation's others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effect {
    /// Its index in the whole run.
    pub invocation: u64,
    pub action: Action,
    /// The scalars of the arguments, if they are defined.
    pub values: Vec<Option<Number>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Read {
    /// `None` stands for the push constants.
    pub buffer: Option<Handle>,
    pub offset: u64,
    pub value: Number,
    /// Whether every active invocation read the same place.
    pub is_uniform: bool,
}
