//! Finds accesses to one place by two invocations that nothing orders.
//!
//! A clock ticks at each fence. A barrier orders all that came before the last fence, within its
//! workgroup or subgroup, and an atomic operation does so for the whole device. That is more than the
//! memory model promises, so a race that is reported is real and some go unreported.

use super::grid::Batch;
use crate::MAX_INVOCATIONS;
use crate::code::Fences;

/// Who made an access, and when. 0 is no access.
type Stamp = u64;
const WHO: Stamp = u32::MAX as Stamp;
const ATOMIC: Stamp = 1 << 32;
/// Whether there were other accesses of this kind that are not ordered before it: in its subgroup, its workgroup or
/// beyond.
const SHARED: [Stamp; 3] = [1 << 33, 2 << 33, 3 << 33];
/// For writes: all of them wrote the same value.
const AGREED: Stamp = 1 << 35;
const CLOCK_SHIFT: u32 = 36;
const LAST_TICK: u32 = (1 << (64 - CLOCK_SHIFT)) - 1;

/// The last write and the last reads of a few bytes.
pub type Cell = [Stamp; 2];

/// For one kind of memory, the ticks up to which others' accesses happen before a lane's: in its subgroup, its
/// workgroup and beyond.
type Horizon = [u32; 3];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    /// `changes` is whether the bytes were different before.
    Write {
        changes: bool,
    },
}

pub struct Order {
    clock: u32,
    /// For each kind of memory, the tick of its last fence.
    fenced: [u32; 2],
    horizons: Vec<[Horizon; 2]>,
    /// Each lane's workgroup in the high bits, and its index in the low.
    names: Vec<u32>,
    subgroup_size: u32,
}

impl Order {
    pub fn new(lanes: usize, subgroup_size: u32) -> Order {
        Order {
            clock: 1,
            fenced: [0; 2],
            horizons: vec![Default::default(); lanes],
            names: vec![0; lanes],
            subgroup_size,
        }
    }

    pub fn start_batch(&mut self, batch: &Batch) {
        if self.fenced != [0; 2] {
            self.horizons.fill(Default::default());
        }
        for (name, position) in self.names.iter_mut().zip(&batch.positions) {
            *name = (batch.first_group as u32).wrapping_add(position.group).wrapping_mul(MAX_INVOCATIONS as u32)
                | position.index;
        }
    }

    pub fn fence(&mut self, fences: Fences) {
        // Once the clock has run out, a fence orders later accesses too.
        let tick = self.clock + 1;
        self.clock = tick.min(LAST_TICK);
        (0..2).filter(|&kind| fences[kind]).for_each(|kind| self.fenced[kind] = tick);
    }

    /// These lanes have met at a barrier, so what any of them did happens before what each does next.
    pub fn meet(&mut self, lanes: &[usize], is_subgroup: bool) {
        for kind in 0..2 {
            let latest = |scope: usize| lanes.iter().map(|&lane| self.horizons[lane][kind][scope]).max().unwrap_or(0);
            let horizon = [self.fenced[kind], if is_subgroup { latest(1) } else { self.fenced[kind] }, latest(2)];
            lanes.iter().for_each(|&lane| self.horizons[lane][kind] = horizon);
        }
    }

    pub fn acquire(&mut self, lane: usize) {
        self.horizons[lane] = self.fenced.map(|tick| [tick; 3]);
    }

    /// How far the makers of an access are from a lane: 1 for its subgroup, 2 for its workgroup, 3 for beyond; or 0 if
    /// the access happens before the lane's.
    #[inline(always)]
    fn distance(&self, stamp: Stamp, lane: usize, kind: usize) -> usize {
        let apart = (stamp & WHO) as u32 ^ self.names[lane];
        let own = usize::from(apart != 0)
            + usize::from(apart >= self.subgroup_size)
            + usize::from(apart >= MAX_INVOCATIONS as u32);
        match own.max((stamp >> 33 & 3) as usize) {
            0 => 0,
            distance if ((stamp >> CLOCK_SHIFT) as u32) < self.horizons[lane][kind][distance - 1] => 0,
            distance => distance,
        }
    }

    /// A stamp for a lane's access. It also stands for the earlier accesses that are not ordered before it.
    #[inline]
    fn joined(&self, stamp: Stamp, earlier: Stamp, lane: usize, kind: usize) -> Stamp {
        self.distance(earlier, lane, kind)
            .checked_sub(1)
            .map_or(stamp, |index| stamp | SHARED[index] | earlier & ATOMIC)
    }

    /// Records an access, and gives the earlier one that it races with.
    #[inline(always)]
    pub fn access(&self, cell: &mut Cell, access: Access, is_atomic: bool, lane: usize, kind: usize) -> Option<Access> {
        let [write, read] = *cell;
        let stamp =
            Stamp::from(self.clock) << CLOCK_SHIFT | if is_atomic { ATOMIC } else { 0 } | Stamp::from(self.names[lane]);
        let conflicts =
            |earlier: Stamp| earlier != 0 && earlier & stamp & ATOMIC == 0 && self.distance(earlier, lane, kind) != 0;
        let follows_write = !conflicts(write);
        match access {
            Access::Read => {
                cell[1] = if read == 0 { stamp } else { self.joined(stamp, read, lane, kind) };
                if write & AGREED != 0 {
                    return None;
                }
            }
            // Writes of one value may come in any order, and whoever made one may then read it.
            Access::Write { changes: false } => {
                cell[0] = if follows_write { stamp } else { self.joined(stamp, write, lane, kind) | AGREED };
                return None;
            }
            Access::Write { changes: true } => {
                let follows_reads = !conflicts(read);
                *cell = [stamp, 0];
                if follows_write && !follows_reads {
                    return Some(Access::Read);
                }
            }
        }
        (!follows_write).then_some(Access::Write { changes: true })
    }
}
