//! Loads, stores and atomic operations, with their checks.

use planish_spec::arith::Number;

use super::memory::{Memory, WORKGROUP};
use super::races::Access;
use super::{Machine, Result, evaluate};
use crate::code::{Atomic, AtomicOperation, Part, Row, UNDEFINED, address};
use crate::types::size_of_scalar;
use crate::{FaultKind, Read};

/// An area, and an offset in it.
type Place = (usize, usize);

impl Machine<'_> {
    /// A pointer that is about to be used, unless it is undefined and that can be tolerated.
    #[inline]
    pub(super) fn pointer(&mut self, row: Row, lane: usize, writes: bool) -> Result<Option<u64>> {
        let pointer = self.rows.get(row, lane);
        if pointer.is_none() {
            const DETAIL: &str = "an index or a pointer depends on it";
            if writes {
                return Err(self.fault(FaultKind::Undefined, lane, DETAIL.into()));
            }
            self.complain(FaultKind::Undefined, lane, |_| DETAIL.into())?;
        }
        Ok(pointer)
    }

    /// Reports a pointer that leads nowhere.
    #[cold]
    pub(super) fn miss(&mut self, pointer: u64, lane: usize, writes: bool) -> Result {
        let kind = self.memory.failure(pointer);
        if kind == FaultKind::Usage || (writes && address::split(pointer & !address::STRAY).0 == address::WORKGROUP) {
            return Err(self.fault(kind, lane, self.memory.explain_failure(pointer)));
        }
        self.complain(kind, lane, |machine| machine.memory.explain_failure(pointer))
    }

    /// Where `size` bytes at `offset` past a pointer are, and their address.
    #[inline(always)]
    fn place(
        &mut self,
        pointer: Row,
        offset: u64,
        size: usize,
        lane: usize,
        writes: bool,
    ) -> Result<Option<(Place, u64)>> {
        let Some(pointer) = self.pointer(pointer, lane, writes)? else { return Ok(None) };
        let pointer = pointer.wrapping_add(offset);
        match self.memory.locate(pointer, size, lane) {
            Some(place) => Ok(Some((place, pointer))),
            None => self.miss(pointer, lane, writes).map(|()| None),
        }
    }

    /// Records an access, and says whether what is there is no longer defined.
    #[inline(always)]
    fn races(
        &mut self,
        (place, pointer): (Place, u64),
        size: usize,
        access: Access,
        is_atomic: bool,
        lane: usize,
    ) -> Result<bool> {
        let Some(earlier) = self.memory.watch(place, size, access, is_atomic, lane) else { return Ok(false) };
        self.complain(FaultKind::Race, lane, |machine| {
            let [now, before] = [access, earlier].map(|access| if access == Access::Read { "read" } else { "write" });
            let (offset, name) = (address::split(pointer).1, machine.memory.name(pointer));
            format!("no barrier orders this {now} of byte {offset} of {name} after another invocation's {before}")
        })?;
        self.report.has_overtaken_read |= earlier == Access::Read;
        Ok(earlier != Access::Read)
    }

    pub(super) fn load(&mut self, pointer: Row, parts: &[Part]) -> Result {
        self.steps += parts.len() as u64;
        parts.iter().try_for_each(|part| match size_of_scalar(part.term.ty) {
            // A loop in which the size is a constant.
            4 => self.load_part(pointer, part, 4),
            size => self.load_part(pointer, part, size),
        })
    }

    #[inline(always)]
    fn load_part(&mut self, pointer: Row, part: &Part, size: usize) -> Result {
        let (to, bits) = (part.term.row, self.rows.bits(part.term.row));
        self.rows.mark(to, &self.active.mask, true);
        for index in 0..self.active.list.len() {
            let lane = self.active.list[index];
            let value = match self.place(pointer, part.offset, size, lane, false)? {
                Some(found @ ((area, offset), _)) if !self.races(found, size, Access::Read, false, lane)? => {
                    self.memory.areas[area].buffer.get(offset, size)
                }
                _ => None,
            };
            match value {
                Some(value) => bits[lane].set(value),
                None => self.rows.set(to, lane, None),
            }
        }
        Ok(())
    }

    pub(super) fn trace_load(&mut self, pointer: Row, parts: &[Part]) {
        let (lanes, pointers) = (&self.active.list, self.rows.bits(pointer));
        let (lane, first) = (lanes[0], pointers[lanes[0]].get());
        let is_uniform = lanes.iter().all(|&lane| pointers[lane].get() == first);
        let read = |part: &Part| {
            let (area, offset) =
                self.memory.area(first.wrapping_add(part.offset)).filter(|&(area, _)| area != WORKGROUP)?;
            Some(Read {
                buffer: Memory::handle(area),
                offset: offset as u64,
                value: self.number(part.term, lane)?,
                is_uniform,
            })
        };
        let reads: Vec<Read> = parts.iter().filter_map(read).collect();
        self.report.reads.extend(reads);
    }

    pub(super) fn store(&mut self, pointer: Row, parts: &[Part]) -> Result {
        self.steps += parts.len() as u64;
        parts.iter().try_for_each(|part| match size_of_scalar(part.term.ty) {
            4 => self.store_part(pointer, part, 4),
            size => self.store_part(pointer, part, size),
        })
    }

    #[inline(always)]
    fn store_part(&mut self, pointer: Row, part: &Part, size: usize) -> Result {
        for index in 0..self.active.list.len() {
            let lane = self.active.list[index];
            if !self.discarded.contains(lane)
                && let Some(found) = self.place(pointer, part.offset, size, lane, true)?
            {
                self.write(found, size, self.rows.get(part.term.row, lane), false, lane)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn write(&mut self, found: (Place, u64), size: usize, value: Option<u64>, is_atomic: bool, lane: usize) -> Result {
        let ((area, offset), pointer) = found;
        if value.is_none() && area != WORKGROUP {
            self.complain(FaultKind::Undefined, lane, |machine| {
                format!("it is written to {}", machine.memory.name(pointer))
            })?;
        }
        let changes = self.memory.areas[area].buffer.get(offset, size) != value;
        let is_lost = self.races(found, size, Access::Write { changes }, is_atomic, lane)?;
        self.memory.areas[area].buffer.set(offset, size, value.filter(|_| !is_lost));
        Ok(())
    }

    pub(super) fn atomic(&mut self, atomic: &Atomic) -> Result {
        let &Atomic { operation, to, pointer, value } = atomic;
        let (size, count, writes) =
            (size_of_scalar(to.ty), self.active.list.len(), !matches!(operation, AtomicOperation::Load));
        for index in 0..count {
            let lane = self.active.list[if self.reverses() { count - 1 - index } else { index }];
            self.rows.set(to.row, lane, None);
            if writes && self.discarded.contains(lane) {
                continue;
            }
            let Some(found @ ((area, offset), _)) = self.place(pointer, 0, size, lane, writes)? else { continue };
            let old = self.memory.areas[area].buffer.get(offset, size);
            let (given, number) = (self.rows.get(value, lane), |bits| Number { ty: to.ty, bits });
            let new = match operation {
                AtomicOperation::Load => old,
                AtomicOperation::Exchange => given,
                AtomicOperation::CompareExchange { comparator } => old
                    .zip(self.rows.get(comparator, lane))
                    .and_then(|(old, expected)| if old == expected { given } else { Some(old) }),
                AtomicOperation::Apply(op) => {
                    old.zip(given).and_then(|(old, given)| evaluate(op, to.ty, &[number(old), number(given)]))
                }
            };
            self.memory.order.acquire(lane);
            if writes {
                self.write(found, size, new, true, lane)?;
            } else if self.races(found, size, Access::Read, true, lane)? {
                continue;
            }
            self.rows.set(to.row, lane, old);
        }
        Ok(())
    }

    pub(super) fn remaining(&mut self, to: Row, pointer: Row) -> Result {
        self.try_each_lane(|machine, lane| {
            let length = machine
                .whole(pointer, lane)?
                .map(|(area, offset)| machine.memory.areas[area].buffer.bytes.len().saturating_sub(offset));
            machine.rows.set(to, lane, length.map(|length| length as u64));
            Ok(())
        })
    }

    /// The place of a pointer that stands for a whole buffer or image.
    pub(super) fn whole(&mut self, pointer: Row, lane: usize) -> Result<Option<Place>> {
        let Some(pointer) = self.pointer(pointer, lane, false)? else { return Ok(None) };
        self.memory
            .area(pointer)
            .map_or_else(|| self.miss(pointer, lane, false).map(|()| None), |place| Ok(Some(place)))
    }

    /// The first row of `count` that a pointer into an invocation's own variables leads to.
    fn private_rows(&mut self, pointer: Row, count: usize, lane: usize, writes: bool) -> Result<Option<Row>> {
        const DETAIL: &str = "an index into a local or private array is out of range";
        match self.pointer(pointer, lane, writes)? {
            Some(first)
                if first != UNDEFINED.into() && first.saturating_add(count as u64) <= self.program.code.rows.into() =>
            {
                Ok(Some(first as Row))
            }
            Some(_) if writes => Err(self.fault(FaultKind::OutOfBounds, lane, DETAIL.into())),
            Some(_) => self.complain(FaultKind::OutOfBounds, lane, |_| DETAIL.into()).map(|()| None),
            None => Ok(None),
        }
    }

    pub(super) fn gather(&mut self, pointer: Row, parts: &[Part]) -> Result {
        self.steps += parts.len() as u64;
        self.try_each_lane(|machine, lane| {
            let (first, rows) = (machine.private_rows(pointer, parts.len(), lane, false)?, machine.rows);
            parts.iter().for_each(|part| {
                rows.set(part.term.row, lane, first.and_then(|first| rows.get(first + part.offset as Row, lane)))
            });
            Ok(())
        })
    }

    pub(super) fn scatter(&mut self, pointer: Row, parts: &[Part]) -> Result {
        self.steps += parts.len() as u64;
        self.try_each_lane(|machine, lane| {
            if let (Some(first), rows) = (machine.private_rows(pointer, parts.len(), lane, true)?, machine.rows) {
                parts.iter().for_each(|part| rows.set(first + part.offset as Row, lane, rows.get(part.term.row, lane)));
            }
            Ok(())
        })
    }
}
