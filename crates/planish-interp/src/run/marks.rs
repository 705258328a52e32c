//! Records, in a traced run, how its accesses were marked and ordered.

use planish_spec::MemoryAccess;

use super::Machine;
use crate::MemoryPlace;
use crate::code::{Marks, Part, Row, address};
use crate::types::size_of_scalar;

impl Machine<'_> {
    /// `index` is that of the instruction.
    pub(super) fn note_access(&mut self, index: usize, pointer: Row, marks: Marks) {
        if !self.checks.trace || !self.are_defined([pointer]) {
            return;
        }
        if self.program.needs.has_descriptor_arrays {
            self.note_divergence(pointer, marks);
        }
        let Some(operands) = marks.operands else { return };
        if operands & MemoryAccess::Volatile != 0 {
            self.report.accesses.volatile += self.active.list.len() as u64;
        }
        if self.traces(index) {
            let pointer = self.rows.bits(pointer)[self.active.list[0]].get();
            let place = match (self.memory.descriptor(pointer), address::split(pointer)) {
                (Some((descriptor, _)), (_, offset)) => MemoryPlace::Bound(descriptor.binding, offset),
                (None, (address::WORKGROUP, _)) => MemoryPlace::Workgroup,
                _ => MemoryPlace::Address(pointer),
            };
            *self.report.accesses.operands.entry((place, marks.writes)).or_insert(operands) &= operands;
        }
    }

    /// Notes an access for which the invocations of a workgroup or a draw use different descriptors.
    fn note_divergence(&mut self, pointer: Row, marks: Marks) {
        if address::split(self.rows.varying_bits(pointer, &self.active)).0 == 0 {
            return;
        }
        let (pointers, positions) = (self.rows.bits(pointer), &self.batch.positions);
        let region = |lane: usize| address::split(pointers[lane].get()).0;
        let diverges = |pair: &&[usize]| {
            positions[pair[0]].group == positions[pair[1]].group
                && region(pair[0]) != region(pair[1])
                && pair.iter().all(|&lane| pointers[lane].get() & address::OUT_OF_BOUNDS == 0)
        };
        let found = self.active.list.windows(2).find(diverges);
        if let Some((descriptor, _)) = found.and_then(|pair| self.memory.descriptor(pointers[pair[0]].get())) {
            let weakest = self.report.accesses.divergent.entry(descriptor.binding).or_insert(marks.non_uniform);
            *weakest = marks.non_uniform.min(*weakest);
        }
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
