//! The product for GPUs. A workgroup of 16 by 16 invocations makes a square tile, and each keeps 4 by 4 or 8 by 8 sums in
//! registers. The factors pass through workgroup memory a few terms at a time, and the next terms are fetched while those
//! are multiplied.

use planish_gpu::prelude::*;

use super::{Factor, Product, Sums};
use crate::Summand;

pub(super) const SMALL: u32 = 64;
pub(super) const LARGE: u32 = 128;

const LANES_ON_A_SIDE: u32 = 16;
pub(super) const LANES: u32 = LANES_ON_A_SIDE * LANES_ON_A_SIDE;

pub(super) fn by_tiles<T: Summand>(product: &Product<T>, side: u32) {
    product.for_each_tile([side, side], LANES, |[matrix, top, left], lane| {
        let (row, column) = (lane / LANES_ON_A_SIDE, lane % LANES_ON_A_SIDE);
        let panels = [Panel::new(product.left, side, matrix, top), Panel::new(product.right, side, matrix, left)];
        let (rows, columns) = (panels[0].lines(row), panels[1].lines(column));
        let sums = Sums::new(rows.len(), columns.len());

        let (terms, depth) = (&product.terms, panels[0].depth());
        let fetch = |done: Val<u32>| panels.each_ref().map(|panel| panel.fetch(terms, done));
        let fetched = var(fetch(val(0)));
        for_step(..terms.end - terms.start, depth, |done| {
            for (panel, quad) in panels.iter().zip(fetched.get().fields()) {
                panel.stage(quad);
            }
            barrier();
            fetched.set(fetch(done + depth));
            for term in 0..depth {
                let (left, right) = (panels[0].read(term, row), panels[1].read(term, column));
                for (row, left) in left.into_iter().enumerate() {
                    sums.add(row, left, &right);
                }
            }
            barrier();
        });
        product.store(matrix, &rows, &columns, &sums);
    });
}

/// A few terms of a tile's lines of one factor, in workgroup memory.
///
/// They are kept as *quads*, so that one load gives a term of four lines. Those are a quarter of the tile apart, so that
/// neighbouring lanes read and write neighbouring elements of the buffers.
struct Panel<T: Summand> {
    factor: Factor<T>,
    first_line: Val<u32>,
    quads: u32,
    /// The distance in `staged` from one term to the next.
    pitch: u32,
    staged: Shared<Vec4<T::Wide>>,
    /// The term and the quad that this invocation fetches, and where the quad's lines start.
    own: (Val<u32>, Val<u32>, [Val<u32>; 4]),
}

impl<T: Summand> Panel<T> {
    fn new(factor: Factor<T>, side: u32, matrix: Val<u32>, first_line: Val<u32>) -> Self {
        let (quads, lane) = (side / 4, lane());
        let depth = LANES / quads;
        let (term, quad) =
            if factor.terms_adjoin { (lane % depth, lane / depth) } else { (lane / quads, lane % quads) };
        let starts = [0, 1, 2, 3].map(|part| factor.start(matrix, first_line + quad + part * quads));
        // A gap puts the terms of a quad in different banks. Panels of 64-bit numbers fill 16 KiB without one.
        let pitch = quads + u32::from(size_of::<T::Wide>() == 4);
        Panel { factor, first_line, quads, pitch, staged: Shared::uninit(depth * pitch), own: (term, quad, starts) }
    }

    /// How many terms it holds: as many as give each invocation one quad to fetch.
    fn depth(&self) -> u32 {
        LANES / self.quads
    }

    /// This invocation's share of what follows the first `done` of `terms`. Past their end it is zero.
    fn fetch(&self, terms: &std::ops::Range<Val<u32>>, done: Val<u32>) -> Val<Vec4<T::Wide>> {
        let (term, _, starts) = self.own;
        let load = || val(starts.map(|start| self.factor.term(start, terms.start + done + term)));
        if_else((done + term).lt(terms.end - terms.start), load, Val::zeroed)
    }

    fn stage(&self, fetched: Val<Vec4<T::Wide>>) {
        let (term, quad, _) = self.own;
        self.staged.set(term * self.pitch + quad, fetched);
    }

    /// The quads that are multiplied by the lanes at this place along the workgroup's side.
    fn quads_of(&self, place: Val<u32>) -> impl Iterator<Item = Val<u32>> {
        (0..self.quads).step_by(LANES_ON_A_SIDE as usize).map(move |first| first + place)
    }

    fn lines(&self, place: Val<u32>) -> Vec<Val<u32>> {
        self.quads_of(place)
            .flat_map(|quad| [0, 1, 2, 3].map(|part| self.first_line + quad + part * self.quads))
            .collect()
    }

    /// One term of each of those [`lines`](Panel::lines).
    fn read(&self, term: u32, place: Val<u32>) -> Vec<Val<T::Wide>> {
        self.quads_of(place).flat_map(|quad| self.staged.at(term * self.pitch + quad).fields()).collect()
    }
}
