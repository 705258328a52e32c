//! Transposing a matrix in square blocks, so that both what is read and what is written are whole lines of memory.

use planish_gpu::prelude::*;

use super::Move;
use crate::error::check_shape;
use crate::sequence::{Input, Reader};
use crate::{Result, Sequence, Target, Tuning, iota};

/// A matrix with a shorter side than this would leave most of each block empty.
const THIN: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Block {
    side: u32,
    lanes: u32,
    /// Whether it is transposed in workgroup memory. On a CPU the cache serves instead.
    is_staged: bool,
}

impl Block {
    fn new<T: Data>(tuning: &Tuning) -> Block {
        let fits =
            |side: &u32| u64::from(side * (side + 1)) * T::LAYOUT.stride() as u64 <= tuning.workgroup_bytes.into();
        let staged = if tuning.target == Target::Gpu { [32, 16, 8].into_iter().find(fits) } else { None };
        let side = staged.unwrap_or(32);
        Block { side, lanes: tuning.workgroup_size.min(side * side), is_staged: staged.is_some() }
    }

    /// Runs `body` for this invocation's share of the cells. Neighbours differ in the second coordinate.
    fn for_each_cell(self, body: impl Fn(Val<u32>, Val<u32>)) {
        let rounds = self.side * self.side / self.lanes;
        let cell = |cell| body(cell / self.side, cell % self.side);
        let unrolled = rounds.min(4);
        for_(..rounds / unrolled, |round: Val<u32>| {
            for step in 0..unrolled {
                cell((round * unrolled + step) * self.lanes + lane());
            }
        });
    }
}

pub fn transpose<S: Sequence>(input: S, rows: u32, columns: u32) -> Result<Buffer<S::Item>> {
    let (device, reader, len) = (input.device(), input.reader(), input.length()?);
    check_shape("transpose", "the number of elements", u64::from(rows) * u64::from(columns), len)?;
    if rows.min(columns) < THIN {
        let sources = iota(device, len).map_with((rows, columns), |i, shape| {
            let (rows, columns) = shape.fields();
            i % rows * columns + i / rows
        });
        return input.gather(sources).collect();
    }
    let build = move |&block: &Block| {
        kernel("transpose", |input: Input<S>, rows: Val<u32>, columns: Val<u32>, output: InOut<S::Item>| {
            let input = reader.open(input);
            let side = block.side;
            let across = columns.div_ceil(block.side);
            for_each_group(rows.div_ceil(side) * across, block.lanes, |index, _| {
                let (top, left) = (index / across * side, index % across * side);
                let read = |row, column| input.at((top + row) * columns + left + column);
                // With a spare column, the cells of a column are in different banks.
                let stage = if block.is_staged { Some(Shared::uninit(side * (side + 1))) } else { None };
                if let Some(stage) = stage {
                    block.for_each_cell(|row, column| stage.set(row * (side + 1) + column, read(row, column)));
                    barrier();
                }
                block.for_each_cell(|column, row| {
                    let element = stage.map_or_else(|| read(row, column), |it| it.at(row * (side + 1) + column));
                    let is_inside = (top + row).lt(rows) & (left + column).lt(columns);
                    if_(is_inside, || output.set((left + column) * rows + top + row, element));
                });
            });
        })
    };
    let block = Block::new::<S::Item>(&Tuning::of(device));
    let mut output = device.scratch(len)?;
    device.cached(block, build)?.run(device, (input.argument(), rows, columns, &mut output))?;
    Ok(output)
}
