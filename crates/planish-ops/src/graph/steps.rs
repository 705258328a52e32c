//! The kernels of a breadth-first search.
//!
//! Each vertex that is reached joins one queue, which is thus sorted by depth. A *window* is a run of the queue within
//! one level. Its edges are numbered by a scan and dealt out evenly, so a vertex of any degree is shared like the rest.
//!
//! A step has two launches, whose grids do not depend on what the search finds. In `lead`, one workgroup numbers the next
//! window. If that has few edges it follows them itself and goes on, since it needs only a barrier between levels. Otherwise
//! it leaves them to `spread`, which has the whole device.

use planish_gpu::prelude::*;

use super::Graph;
use super::reached::{Queue, Reached};
use crate::tuning::LOOP_BUDGET;
use crate::{Result, Sum, Target, Tuning, workgroup};

/// Up to this many edges, one workgroup follows them faster than another step would.
const FEW_EDGES: u32 = 1024;
/// A bound on the rounds of `lead`'s loops for one window, beside those for each of a lane's edges.
const ROUNDS_PER_WINDOW: u32 = 16;

/// How far a search has come.
#[derive(Clone, Copy, Default, Data)]
struct Progress {
    /// The window is the queue from `first` up to `end`.
    first: u32,
    end: u32,
    /// Where its level ends.
    level_end: u32,
    /// The depth of the vertices that its edges reach for the first time.
    depth: u32,
    /// How many edges it has that are still to be followed.
    edges: u32,
    is_over: bool,
}

/// A search between its steps.
pub(super) struct Search<'a> {
    reached: Reached<'a>,
    max_depth: u32,
    tuning: Tuning,
    progress: Buffer<Progress>,
    /// For each vertex of the window, the number of its first edge in the window.
    numbers: Buffer<u32>,
}

impl<'a> Search<'a> {
    pub fn start(graph: Graph<'a>, sources: &Buffer<u32>, max_depth: u32) -> Result<Self> {
        let device = graph.offsets.device();
        let tuning = Tuning::of(device);
        let progress = device.upload(&[Progress::default()])?;
        let numbers = device.scratch(4 * tuning.items * tuning.workgroup_size)?;
        Ok(Search { reached: Reached::new(graph, sources)?, max_depth, tuning, progress, numbers })
    }

    /// Each step takes a window at least, and only the last window of a level is short.
    pub fn max_steps(&self) -> u32 {
        let vertices = self.reached.graph.vertex_count();
        self.max_depth.min(vertices).saturating_add(vertices / self.numbers.len())
    }

    pub fn advance(&mut self, steps: u32) -> Result<()> {
        let device = self.reached.graph.offsets.device();
        let edges = self.reached.graph.targets.len();
        let lead = device.cached(self.tuning.workgroup_size, |&lanes| {
            kernel("lead", |queue, progress, numbers, max_depth: Val<u32>| {
                for_each_group(1, lanes, |_, _| State { queue, progress, numbers }.lead(max_depth));
            })
        })?;
        let spread = device.cached((), |()| {
            kernel("spread", |queue, progress, numbers, invocations: Val<u32>| {
                let state = State { queue, progress, numbers };
                for_each(invocations, |index| state.follow(state.progress.at(0), index, invocations));
            })
        })?;
        let enough = if self.tuning.target == Target::Gpu { 1 << 17 } else { 1 << 12 };
        let invocations = edges.min(enough).max(edges.div_ceil(LOOP_BUDGET));
        for _ in 0..steps {
            lead.run(device, (self.reached.argument(), &mut self.progress, &mut self.numbers, self.max_depth))?;
            spread.run(device, (self.reached.argument(), &mut self.progress, &mut self.numbers, invocations))?;
        }
        Ok(())
    }

    /// Waits for the device.
    pub fn is_over(&self) -> Result<bool> {
        Ok(self.progress.read(0)?.is_over)
    }

    pub fn into_depths(self) -> Buffer<u32> {
        self.reached.depths
    }
}

/// A [`Search`] in a kernel.
#[derive(Clone, Copy)]
struct State {
    queue: Queue,
    progress: InOut<Progress>,
    numbers: InOut<u32>,
}

impl State {
    fn lead(self, max_depth: Val<u32>) {
        let progress = var(workgroup::broadcast::<Progress>(self.progress.at(0)));
        let mut rounds = var(0);
        loop_(|| {
            buffer_barrier();
            progress.set(self.next_window(progress.get(), max_depth));
            let window = progress.get().fields();
            let load = window.edges.max(window.end - window.first);
            if_(window.is_over | load.gt(FEW_EDGES) | rounds.get().gt(LOOP_BUDGET / 2), break_);
            buffer_barrier();
            self.follow(progress.get(), lane(), val(workgroup_size()));
            rounds += 3 * load.div_ceil(workgroup_size()) + ROUNDS_PER_WINDOW;
        });
        if_(lane().eq(0), || self.progress.set(0, progress));
    }

    /// Moves on from a window whose edges have been followed, and numbers those of the next.
    fn next_window(self, progress: Val<Progress>, max_depth: Val<u32>) -> Val<Progress> {
        let ProgressFields { end: first, level_end, depth, .. } = progress.fields();
        let starts_level = first.eq(level_end);
        let queued = workgroup::broadcast::<u32>(self.queue.len());
        let level_end = starts_level.select::<u32>(queued, level_end);
        let depth = depth + starts_level.cast::<u32>();
        let len = depth.gt(max_depth).select::<u32>(0, (level_end - first).min(self.numbers.len()));

        let own = share(len, lane(), val(workgroup_size()));
        let degree = |i| self.queue.degrees.at(first + i);
        let mut number = var(0);
        for_(own.clone(), |i| number += degree(i));
        let scanned = workgroup::scan::<u32>(Sum, number);
        number.set(scanned.before);
        for_(own, |i| {
            self.numbers.set(i, number);
            number += degree(i);
        });
        // The count can be higher only if the offsets decrease.
        let edges = workgroup::broadcast::<u32>(scanned.total).min(self.queue.targets.len());
        val(ProgressFields { first, end: first + len, level_end, depth, edges, is_over: len.eq(0) })
    }

    /// Follows the share of the window's edges that falls to one of several invocations.
    fn follow(self, progress: Val<Progress>, index: Val<u32>, invocations: Val<u32>) {
        let window = progress.fields();
        let own = share(window.edges, index, invocations);
        let len = window.end - window.first;
        if_(own.start.lt(own.end), || {
            let (mut vertex, mut candidates) = (var(0), var(len));
            let is_started = |vertex: Val<u32>, edge: Val<u32>| self.numbers.at(vertex).le(edge);
            while_(
                move || candidates.get().gt(1),
                || {
                    let half = candidates / 2;
                    vertex += is_started(vertex + half, own.start).select::<u32>(half, 0);
                    candidates -= half;
                },
            );
            for_(own.clone(), |edge| {
                // Every vertex in the queue has an edge, so none is skipped.
                let next = (vertex + 1).min(len - 1);
                vertex.set(is_started(next, edge).select::<u32>(next, vertex));
                let at = self.queue.first_edges.at(window.first + vertex) + (edge - self.numbers.at(vertex));
                self.queue.reach(self.queue.targets.get_or(at, u32::MAX), window.depth);
            });
        });
    }
}

/// The run of `len` items that falls to one of several invocations.
fn share(len: Val<u32>, index: Val<u32>, invocations: Val<u32>) -> std::ops::Range<Val<u32>> {
    let each = len.div_ceil(invocations);
    let start = (index * each).min(len);
    start..start + each.min(len - start)
}
