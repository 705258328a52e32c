//! Loads, stores and atomic operations, with their checks.

use planish_spec::arith::Number;

use super::memory::{Memory, Races, WORKGROUP};
use super::races::Access;
use super::{Machine, Result, evaluate};
use crate::code::{Atomic, AtomicOperation, Part, Row, UNDEFINED, address};
use crate::types::size_of_scalar;
use crate::{FaultKind, Read};

/// Calls a method that has the size of an access as a constant, so that its loop is tight.
macro_rules! by_size {
    ($size:expr, $machine:ident.$method:ident$arguments:tt) => {
        match $size {
            1 => $machine.$method::<1>$arguments,
            2 => $machine.$method::<2>$arguments,
            4 => $machine.$method::<4>$arguments,
            _ => $machine.$method::<8>$arguments,
        }
    };
}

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
        if pointer == address::NOWHERE {
            return Ok(());
        }
        let kind = self.memory.failure(pointer);
        if kind == FaultKind::Usage
            || (writes && address::split(pointer & !address::OUT_OF_BOUNDS).0 == address::WORKGROUP)
        {
            return Err(self.fault(kind, lane, self.memory.explain_failure(pointer)));
        }
        self.complain(kind, lane, |machine| machine.memory.explain_failure(pointer))
    }

    /// The area that has `size` bytes at `offset` past one lane's pointer, and their address.
    fn place(
        &mut self,
        pointer: Row,
        offset: u64,
        size: usize,
        lane: usize,
        writes: bool,
    ) -> Result<Option<(usize, u64)>> {
        let Some(pointer) = self.pointer(pointer, lane, writes)? else { return Ok(None) };
        let pointer = pointer.wrapping_add(offset);
        match self.memory.locate(pointer, size) {
            Some(area) => Ok(Some((area, pointer))),
            None => {
                self.miss(pointer, lane, writes)?;
                Ok(None)
            }
        }
    }

    /// The bits in which the active lanes' pointers differ, if all are defined and in one region.
    fn spread(&self, pointer: Row) -> Option<u64> {
        let varying = self.rows.varying_bits(pointer, &self.active);
        (address::split(varying).0 == 0 && self.are_defined([pointer])).then_some(varying)
    }

    /// The one area that holds every lane's access, if there is one. There usually is, and then no lane needs checks of
    /// its own.
    fn common_area(&self, pointer: Row, spread: Option<u64>, part: &Part) -> Option<usize> {
        let up_to = |last: u64| {
            let end = last.checked_add(part.offset).filter(|&end| address::split(end).0 == address::split(last).0)?;
            self.memory.locate(end, size_of_scalar(part.term.ty))
        };
        // The bitwise OR of the pointers is an upper bound on each, and is already at hand.
        let union = self.rows.bits(pointer)[self.active.list[0]].get() | spread?;
        up_to(union).or_else(|| up_to(self.rows.fold(pointer, &self.active, 0, u64::max)))
    }

    fn report_races(&mut self, races: Races) -> Result {
        self.report.has_overtaken_read |= races.overtakes_read;
        let Some((lane, pointer, access, earlier)) = races.first else { return Ok(()) };
        self.complain(FaultKind::Race, lane, |machine| {
            let [now, before] = [access, earlier].map(|access| if access == Access::Read { "read" } else { "write" });
            let (offset, name) = (address::split(pointer).1, machine.memory.name(pointer));
            format!("no barrier orders this {now} of byte {offset} of {name} after another invocation's {before}")
        })
    }

    pub(super) fn load(&mut self, pointer: Row, parts: &[Part]) -> Result {
        self.steps += parts.len() as u64;
        let spread = self.spread(pointer);
        for part in parts {
            let (size, is_uniform) = (size_of_scalar(part.term.ty), spread == Some(0));
            match self.common_area(pointer, spread, part) {
                Some(area) => by_size!(size, self.load_all(area, pointer, part, is_uniform))?,
                None => self.try_each_lane(|machine, lane| {
                    machine.rows.set(part.term.row, lane, None);
                    let Some((area, pointer)) = machine.place(pointer, part.offset, size, lane, false)? else {
                        return Ok(());
                    };
                    let mut window = machine.memory.open(area, size, false);
                    machine.rows.set(part.term.row, lane, window.read(pointer, lane));
                    let races = window.races;
                    machine.report_races(races)
                })?,
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn load_all<const SIZE: usize>(&mut self, area: usize, pointer: Row, part: &Part, is_uniform: bool) -> Result {
        let (rows, active, to) = (self.rows, &self.active, part.term.row);
        let (pointers, bits, mut window) = (rows.bits(pointer), rows.bits(to), self.memory.open(area, SIZE, false));
        if is_uniform && area != WORKGROUP && !window.is_watched() {
            let value = window.read(pointers[active.list[0]].get() + part.offset, 0);
            rows.map(to, [], active, |[]| value.unwrap_or(0));
            rows.mark(to, &active.mask, value.is_some());
            return Ok(());
        }
        rows.mark(to, &active.mask, true);
        for &lane in &active.list {
            match window.read(pointers[lane].get() + part.offset, lane) {
                Some(value) => bits[lane].set(value),
                None => rows.set(to, lane, None),
            }
        }
        let races = window.races;
        self.report_races(races)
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
        let spread = self.spread(pointer).filter(|_| self.discarded.is_empty());
        for part in parts {
            let (size, from) = (size_of_scalar(part.term.ty), part.term.row);
            match self.common_area(pointer, spread, part).filter(|_| self.are_defined([from])) {
                Some(area) => by_size!(size, self.store_all(area, pointer, part))?,
                None => self.try_each_lane(|machine, lane| {
                    if machine.discarded.contains(lane) {
                        return Ok(());
                    }
                    let found = machine.place(pointer, part.offset, size, lane, true)?;
                    found.map_or(Ok(()), |found| machine.write(found, size, machine.rows.get(from, lane), false, lane))
                })?,
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn store_all<const SIZE: usize>(&mut self, area: usize, pointer: Row, part: &Part) -> Result {
        let (pointers, bits, mut window) =
            (self.rows.bits(pointer), self.rows.bits(part.term.row), self.memory.open(area, SIZE, false));
        for &lane in &self.active.list {
            window.write(pointers[lane].get() + part.offset, lane, Some(bits[lane].get()));
        }
        let races = window.races;
        self.report_races(races)
    }

    fn write(
        &mut self,
        (area, pointer): (usize, u64),
        size: usize,
        value: Option<u64>,
        is_atomic: bool,
        lane: usize,
    ) -> Result {
        if value.is_none() && area != WORKGROUP {
            self.complain(FaultKind::Undefined, lane, |machine| {
                format!("it is written to {}", machine.memory.name(pointer))
            })?;
        }
        let mut window = self.memory.open(area, size, is_atomic);
        window.write(pointer, lane, value);
        let races = window.races;
        self.report_races(races)
    }

    pub(super) fn atomic(&mut self, atomic: &Atomic) -> Result {
        let &Atomic { operation, to, pointer, value } = atomic;
        let (size, count, writes) =
            (size_of_scalar(to.ty), self.active.list.len(), !matches!(operation, AtomicOperation::Load));
        for index in 0..count {
            let lane = self.active.list[index];
            self.note_atomic(lane);
            self.rows.set(to.row, lane, None);
            if writes && self.discarded.contains(lane) {
                continue;
            }
            let Some(found @ (area, address)) = self.place(pointer, 0, size, lane, writes)? else { continue };
            self.memory.order.acquire(lane);
            let mut window = self.memory.open(area, size, true);
            let old = if writes { window.peek(address, lane) } else { window.read(address, lane) };
            let races = window.races;
            self.report_races(races)?;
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
            if writes {
                self.write(found, size, new, true, lane)?;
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

    /// The area and the offset of a pointer that stands for a whole buffer or image.
    pub(super) fn whole(&mut self, pointer: Row, lane: usize) -> Result<Option<(usize, usize)>> {
        let Some(pointer) = self.pointer(pointer, lane, false)? else { return Ok(None) };
        let place = self.memory.area(pointer);
        if place.is_none() {
            self.miss(pointer, lane, false)?;
        }
        Ok(place)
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
            Some(_) => {
                self.complain(FaultKind::OutOfBounds, lane, |_| DETAIL.into())?;
                Ok(None)
            }
            None => Ok(None),
        }
    }

    pub(super) fn gather(&mut self, pointer: Row, parts: &[Part]) -> Result {
        self.steps += parts.len() as u64;
        self.try_each_lane(|machine, lane| {
            let (first, rows) = (machine.private_rows(pointer, parts.len(), lane, false)?, machine.rows);
            for part in parts {
                rows.copy_lane(part.term.row, first.map_or(UNDEFINED, |first| first + part.offset as Row), lane);
            }
            Ok(())
        })
    }

    pub(super) fn scatter(&mut self, pointer: Row, parts: &[Part]) -> Result {
        self.steps += parts.len() as u64;
        self.try_each_lane(|machine, lane| {
            if let (Some(first), rows) = (machine.private_rows(pointer, parts.len(), lane, true)?, machine.rows) {
                parts.iter().for_each(|part| rows.copy_lane(first + part.offset as Row, part.term.row, lane));
            }
            Ok(())
        })
    }
}
