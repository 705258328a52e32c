//! Records, in a traced run, how its accesses were marked and ordered.

use planish_spec::MemoryAccess;

use super::Machine;
use crate::code::{Marks, Part, Row, address};
use crate::types::size_of_scalar;
use crate::{Accesses, Binding, MemoryPlace, NonUniform};

impl Machine<'_> {
    /// `index` is that of the instruction.
    pub(super) fn note_access(&mut self, index: usize, pointer: Row, marks: Marks) {
        if !self.checks.trace || !self.are_defined([pointer]) {
            return;
        }
        if self.program.needs.has_descriptor_arrays {
            self.note_divergence(pointer, marks);
        }
        let Some(mut operands) = marks.operands else { return };
        if operands & (MemoryAccess::Volatile | Accesses::VOLATILE) != 0 {
            self.report.accesses.volatile += self.active.list.len() as u64;
        }
        if self.traces(index) {
            let lane = self.active.list[0];
            let pointer = self.rows.bits(pointer)[lane].get();
            let descriptor = self.memory.descriptor(pointer).map(|(descriptor, _)| descriptor);
            let is_writable = descriptor.is_none_or(|descriptor| descriptor.is_writable);
            if is_writable && self.is_interlocked.get(lane) == Some(&true) {
                operands |= Accesses::INTERLOCKED;
            }
            let is_readable = descriptor.is_none_or(|descriptor| descriptor.is_readable);
            if (marks.writes && is_writable) || (!marks.writes && is_readable) {
                operands |= Accesses::PERMITTED;
            }
            let place = match (descriptor, address::split(pointer)) {
                (Some(descriptor), (_, offset)) => MemoryPlace::Bound(descriptor.binding, offset),
                (None, (address::WORKGROUP, _)) => MemoryPlace::Workgroup,
                _ => MemoryPlace::Address(pointer),
            };
            *self.report.accesses.operands.entry((place, marks.writes)).or_insert(operands) &= operands;
        }
    }

    pub(super) fn note_interlock(&mut self, enters: bool) {
        self.is_interlocked.resize(self.batch.lanes(), false);
        self.active.list.iter().for_each(|&lane| self.is_interlocked[lane] = enters);
    }

    /// Notes an access for which the invocations of a workgroup or a draw use different descriptors.
    fn note_divergence(&mut self, pointer: Row, marks: Marks) {
        if address::split(self.rows.varying_bits(pointer, &self.active)).0 == 0 {
            return;
        }
        let found = self.first_that_diverges(pointer, |pointer| address::split(pointer).0);
        if let Some((descriptor, _)) = found.and_then(|pointer| self.memory.descriptor(pointer)) {
            self.report.accesses.note_divergent(descriptor.binding, marks.non_uniform);
        }
    }

    /// The same for acceleration structures. One that was made from an address has no binding.
    pub(super) fn note_scene(&mut self, handle: Row, mark: NonUniform) {
        if !self.checks.trace || !self.are_defined([handle]) {
            return;
        }
        let found = self.first_that_diverges(handle, |handle| handle).map(Binding::of_scene);
        if let Some(binding) = found.filter(|binding| self.program.needs.arrays_of_scenes.contains(binding)) {
            self.report.accesses.note_divergent(binding, mark);
        }
    }

    /// A pointer whose descriptor is not that of the next lane, where the two count as one group for uniformity.
    fn first_that_diverges(&self, pointer: Row, descriptor: impl Fn(u64) -> u64) -> Option<u64> {
        let (pointers, positions) = (self.rows.bits(pointer), &self.batch.positions);
        let is_one_draw = !self.program.interface.entry_point.stage.is_dispatched();
        let diverges = |pair: &&[usize]| {
            let [ours, theirs] = [pair[0], pair[1]].map(|lane| pointers[lane].get());
            (is_one_draw || positions[pair[0]].group == positions[pair[1]].group)
                && descriptor(ours) != descriptor(theirs)
                && (ours | theirs) & address::OUT_OF_BOUNDS == 0
        };
        self.active.list.windows(2).find(diverges).map(|pair| pointers[pair[0]].get())
    }

    /// Notes a load, through a read-only binding, of what the run has written through another.
    pub(super) fn note_stale_load(&mut self, pointer: Row, parts: &[Part]) {
        let is_stale = |pointer: u64| {
            self.memory.is_read_only_alias(pointer)
                && parts.iter().any(|part| {
                    self.memory.was_written(pointer.wrapping_add(part.offset), size_of_scalar(part.term.ty))
                })
        };
        self.report.accesses.has_stale_load |=
            self.active.list.iter().filter_map(|&lane| self.rows.get(pointer, lane)).any(is_stale);
    }

    pub(super) fn note_atomic(&mut self, lane: usize) {
        let name = (self.batch.invocation(lane) ^ 0x5555).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29);
        let accesses = &mut self.report.accesses;
        accesses.atomics = accesses.atomics.wrapping_add(name);
        accesses.atomic_order = (accesses.atomic_order.rotate_left(7) ^ name).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    }
}
