//! Folding each row of a matrix, with an operator that commutes.
//!
//! A row is cut into *pieces*, each of which is a tile for one workgroup or for one invocation. The totals of the pieces
//! make a narrower matrix, which is folded likewise.

use planish_gpu::prelude::*;

use crate::scan::Arguments;
use crate::tile::{Run, Tile};
use crate::{Operator, Result, Target, Tuning};

/// The size of a matrix.
#[derive(Clone, Copy, Data)]
pub struct Extent {
    pub rows: u32,
    pub columns: u32,
}

/// Who takes a piece: a workgroup, or one invocation if the tile has one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Team(Tile);

impl Team {
    /// For a matrix that is stored row by row, and totals of the type `T`.
    pub fn along_rows<T: Data>(tuning: &Tuning, columns: u32) -> Team {
        /// A smaller workgroup would leave part of a GPU's subgroup idle.
        const MIN_LANES: u32 = 32;
        /// With fewer, a workgroup spends its time on adding up its lanes.
        const ITEMS: u32 = 16;
        if tuning.target == Target::Cpu || columns < MIN_LANES {
            return Team::solo(tuning);
        }
        let largest = Tile::for_folding::<T>(tuning);
        Team(Tile { lanes: largest.lanes.min(1 << (columns / ITEMS).max(MIN_LANES).ilog2()), ..largest })
    }

    /// Neighbouring invocations have neighbouring rows, which also suits a matrix that is stored column by column.
    pub fn solo(tuning: &Tuning) -> Team {
        Team(Tile { lanes: 1, items: tuning.items })
    }

    /// The number of pieces in a row. An empty row has one.
    pub fn pieces(self, columns: u32) -> u32 {
        columns.div_ceil(self.0.len()).max(1)
    }

    /// The grid of a kernel.
    pub fn for_each_piece(self, extent: Val<Extent>, body: impl FnOnce(Piece)) {
        let (ExtentFields { rows, columns }, tile) = (extent.fields(), self.0);
        let pieces = columns.div_ceil(tile.len()).max(1);
        let piece = |index: Val<u32>, is_first: Val<bool>| {
            let (row, span) = (index % rows, tile.span(index / rows, columns));
            let columns = if tile.lanes == 1 { span.whole() } else { span.striped() };
            body(Piece { row, columns, index: row * pieces + span.index, is_first, is_shared: tile.lanes > 1 });
        };
        match tile.lanes {
            1 => for_each(rows * pieces, |index| piece(index, val(true))),
            lanes => for_each_group(rows * pieces, lanes, |index, lane| piece(index, lane.eq(0))),
        }
    }
}

/// A piece of a row, as one invocation of its team sees it.
#[derive(Clone, Copy)]
pub struct Piece {
    pub row: Val<u32>,
    /// This invocation's share.
    pub columns: Run,
    index: Val<u32>,
    is_first: Val<bool>,
    is_shared: bool,
}

impl Piece {
    /// The fold of what `item` makes of each column, in every invocation of the team.
    pub fn fold<T: Data>(self, op: impl Operator<T>, item: impl Fn(Val<u32>) -> Val<T>) -> Val<T> {
        let own = self.columns.fold(op, item);
        if self.is_shared { crate::workgroup::reduce(op, own) } else { own }
    }
}

/// For each row, the fold of what `item` makes of the parameter, the row and each column.
pub fn fold_rows<A: Arguments, T: Data>(
    device: &Device,
    (team, extent): (Team, Extent),
    op: impl Operator<T>,
    arguments: A,
    item: impl Fn(A::Param, Val<u32>, Val<u32>) -> Val<T> + Copy + 'static,
) -> Result<Buffer<T>> {
    let mut totals = fold_pieces(device, (team, extent), op, arguments, item)?;
    while totals.len() > extent.rows {
        let columns = totals.len() / extent.rows;
        let work = (Team::along_rows::<T>(&Tuning::of(device), columns), Extent { columns, ..extent });
        let total = |(totals, columns): (In<T>, Val<u32>), row, column| totals.at_clamped(columns * row + column);
        totals = fold_pieces(device, work, op, (&totals, columns), total)?;
    }
    Ok(totals)
}

fn fold_pieces<A: Arguments, T: Data>(
    device: &Device,
    (team, extent): (Team, Extent),
    op: impl Operator<T>,
    arguments: A,
    item: impl Fn(A::Param, Val<u32>, Val<u32>) -> Val<T> + Copy + 'static,
) -> Result<Buffer<T>> {
    let build = move |&team: &Team| {
        kernel("fold_rows", |param: A::Param, extent: Val<Extent>, totals: InOut<T>| {
            team.for_each_piece(extent, |piece| {
                let total = piece.fold(op, |column| item(param, piece.row, column));
                if_(piece.is_first, || totals.set(piece.index, total));
            });
        })
    };
    let mut totals = device.scratch(extent.rows * team.pieces(extent.columns))?;
    device.cached(team, build)?.run(device, (arguments.argument(), extent, &mut totals))?;
    Ok(totals)
}
