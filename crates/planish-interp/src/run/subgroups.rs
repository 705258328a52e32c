//! What lanes do together: shuffles, reductions, scans and barriers.

use planish_spec::GroupOperation;
use planish_spec::arith::Number;

use super::{Machine, Result, evaluate};
use crate::FaultKind;
use crate::code::{Combine, Row};

impl Machine<'_> {
    pub(super) fn shuffle(&self, to: Row, from: Row, source: Row) {
        let batch = &self.batch;
        self.for_each_lane(to, |lane| {
            let index = self.rows.get(source, lane).filter(|&index| index < batch.subgroup_size.into())?;
            let other = batch.cluster(lane, batch.subgroup_size) + index as usize;
            // The last subgroup of a workgroup may be short.
            let is_fellow = batch.positions.get(other)?.group == batch.positions[lane].group;
            self.rows.get(from, other).filter(|_| is_fellow && self.active.mask.contains(other))
        });
    }

    pub(super) fn combine(&self, combine: &Combine) {
        let &Combine { op, to, from, identity, operation, cluster } = combine;
        let number = |bits| Number { ty: to.ty, bits };
        for lanes in
            self.active.list.chunk_by(|&a, &b| self.batch.cluster(a, cluster) == self.batch.cluster(b, cluster))
        {
            let mut sum = Some(identity);
            for &lane in lanes {
                let (before, own) = (sum, self.rows.get(from, lane));
                // Adding to the identity would lose the sign of a zero.
                sum = if lane == lanes[0] {
                    own
                } else {
                    sum.zip(own).and_then(|(x, y)| evaluate(op, to.ty, &[number(x), number(y)]))
                };
                self.rows.set(to.row, lane, if operation == GroupOperation::ExclusiveScan { before } else { sum });
            }
            if operation == GroupOperation::Reduce {
                lanes.iter().for_each(|&lane| self.rows.set(to.row, lane, sum));
            }
        }
    }

    pub(super) fn barrier(&mut self, is_subgroup: bool) -> Result {
        let (batch, whole) = (&self.batch, self.batch.grid.group_lanes());
        let size = if is_subgroup { batch.subgroup_size } else { whole as u32 };
        let mut short = None;
        for lanes in self.active.list.chunk_by(|&a, &b| batch.cluster(a, size) == batch.cluster(b, size)) {
            self.memory.order.meet(lanes, is_subgroup);
            // A subgroup's barrier waits only for its active invocations.
            if short.is_none() && !is_subgroup && lanes.len() < whole {
                short = Some((lanes[0], lanes.len()));
            }
        }
        let Some((lane, count)) = short else { return Ok(()) };
        self.complain(FaultKind::DivergentBarrier, lane, |_| {
            format!("only {count} of the workgroup's {whole} invocations come to it")
        })
    }
}
