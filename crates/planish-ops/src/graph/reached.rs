//! The vertices that a search has reached: their depths, and a queue of those that have edges.

use std::ops::Range;

use planish_gpu::Param;
use planish_gpu::prelude::*;

use super::{Graph, UNREACHED};
use crate::{Result, Sequence, fill, offsets};

pub(super) struct Reached<'a> {
    pub graph: Graph<'a>,
    pub depths: Buffer<u32>,
    /// The queue is two buffers, so that neither is larger than the graph's offsets.
    first_edges: Buffer<u32>,
    degrees: Buffer<u32>,
    queue_len: Buffer<u32>,
}

impl<'a> Reached<'a> {
    pub fn new(graph: Graph<'a>, sources: &Buffer<u32>) -> Result<Self> {
        let (device, vertices) = (graph.offsets.device(), graph.vertex_count());
        let mut reached = Reached {
            graph,
            depths: fill(device, UNREACHED, vertices).collect()?,
            first_edges: device.scratch(vertices)?,
            degrees: device.scratch(vertices)?,
            queue_len: device.zeros(1)?,
        };
        let build = |(): &()| {
            kernel("reach_sources", |queue: Queue, sources: In<u32>| {
                for_each(sources.len(), |i| queue.reach(sources.at(i), val(0)));
            })
        };
        device.cached((), build)?.run(device, (reached.argument(), sources))?;
        Ok(reached)
    }

    /// What a launch gives for a [`Queue`].
    pub fn argument(&mut self) -> <Queue as Param>::Argument<'_> {
        let Reached { graph, depths, first_edges, degrees, queue_len } = self;
        (graph.offsets, graph.targets, depths, first_edges, degrees, queue_len)
    }
}

/// [`Reached`] in a kernel.
#[derive(Clone, Copy)]
pub(super) struct Queue {
    offsets: In<u32>,
    pub targets: In<u32>,
    depths: InOut<u32>,
    pub first_edges: InOut<u32>,
    pub degrees: InOut<u32>,
    len: InOut<u32>,
}

type Buffers = (In<u32>, In<u32>, InOut<u32>, InOut<u32>, InOut<u32>, InOut<u32>);

impl Param for Queue {
    type Argument<'a> = <Buffers as Param>::Argument<'a>;

    fn declare() -> Queue {
        let (offsets, targets, depths, first_edges, degrees, len) = Buffers::declare();
        Queue { offsets, targets, depths, first_edges, degrees, len }
    }

    fn bind<'a>(argument: Self::Argument<'a>, launch: &mut planish_gpu::Launch<'a>) {
        Buffers::bind(argument, launch);
    }
}

impl Queue {
    pub fn len(self) -> Val<u32> {
        self.len.atomic_load(0)
    }

    /// Gives a vertex this depth and queues it, unless it has been reached before.
    pub fn reach(self, vertex: Val<u32>, depth: Val<u32>) {
        block(|done| {
            if_(vertex.ge(self.depths.len()), || done.exit());
            // Most edges lead to a vertex that has its depth, and a load is cheaper than an update.
            if_(self.depths.atomic_load(vertex).ne(UNREACHED), || done.exit());
            if_(self.depths.atomic_min(vertex, depth).ne(UNREACHED), || done.exit());
            let Range { start, end } = offsets::range(self.offsets, vertex, self.targets.len());
            if_(start.eq(end), || done.exit());
            let place = self.len.atomic_add(0, 1);
            self.first_edges.set(place, start);
            self.degrees.set(place, end - start);
        });
    }
}
