//! Searches of graphs.

mod reached;
mod steps;

use planish_gpu::prelude::*;

use crate::{Result, offsets};
use steps::Search;

/// The depth of a vertex that a search has not reached.
pub const UNREACHED: u32 = u32::MAX;

/// Buffers seen as a directed graph in compressed sparse row form.
///
/// ```
/// # use planish_ops::{UNREACHED, prelude::*};
/// let device = Device::best()?;
/// // 0 → 1, 1 → 2, 3 → 0
/// let (offsets, targets) = (device.upload(&[0, 1, 2, 2, 3])?, device.upload(&[1, 2, 0])?);
/// let depths = Graph::new(&offsets, &targets)?.breadth_first(&device.upload(&[0])?)?;
/// assert_eq!(depths.download()?, [0, 1, 2, UNREACHED]);
/// # Ok::<(), planish_ops::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Graph<'a> {
    offsets: &'a Buffer<u32>,
    targets: &'a Buffer<u32>,
}

impl<'a> Graph<'a> {
    /// The edges of vertex `v` lead to the `targets` from `offsets[v]` up to `offsets[v + 1]`.
    ///
    /// A target that is not a vertex is ignored, and an offset past the end counts as the end. If the offsets decrease
    /// anywhere, a search may miss edges.
    ///
    /// # Errors
    /// If there is no offset: a graph with no vertices has one.
    pub fn new(offsets: &'a Buffer<u32>, targets: &'a Buffer<u32>) -> Result<Self> {
        offsets::count("Graph::new", offsets.len())?;
        Ok(Graph { offsets, targets })
    }

    pub fn vertex_count(self) -> u32 {
        self.offsets.len() - 1
    }

    /// For each vertex, the fewest edges on a path from one of the `sources`, or [`UNREACHED`]. A source that is not a
    /// vertex is ignored. Each edge that is reached is read once.
    ///
    /// **This waits for the device**, as only that knows when the search is over. It asks after 16 steps, then after 32
    /// more, and so on. A step is two launches, and takes one large level or hundreds of small ones.
    /// [`breadth_first_within`](Graph::breadth_first_within) never waits.
    ///
    /// # Errors
    /// If the device fails.
    pub fn breadth_first(self, sources: &Buffer<u32>) -> Result<Buffer<u32>> {
        let (mut search, mut steps) = (Search::start(self, sources, u32::MAX)?, 16u32);
        loop {
            search.advance(steps)?;
            if search.is_over()? {
                return Ok(search.into_depths());
            }
            steps = steps.saturating_mul(2);
        }
    }

    /// As [`breadth_first`](Graph::breadth_first), but a vertex deeper than `max_depth` is [`UNREACHED`]. It does not wait for
    /// the device, and so adds two launches for each level that there might be.
    ///
    /// # Errors
    /// If the device fails.
    pub fn breadth_first_within(self, sources: &Buffer<u32>, max_depth: u32) -> Result<Buffer<u32>> {
        let mut search = Search::start(self, sources, max_depth)?;
        search.advance(search.max_steps())?;
        Ok(search.into_depths())
    }
}
