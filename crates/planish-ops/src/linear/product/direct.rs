//! Products that read their factors straight from the buffers.

use planish_gpu::prelude::*;

use super::{Product, Sums};
use crate::Summand;

/// A CPU loads an element for each lane singly, but loads once what all lanes share. So the lanes of a workgroup have the
/// same rows, and a block is tall.
const BLOCK_ROWS: u32 = 32;
const BLOCK_COLUMNS: u32 = 4;
const LANES: u32 = 8;
/// This many terms of a row are read together, before the other rows have pushed it out of the cache.
const TERMS_AT_ONCE: u32 = 4;

pub(super) fn by_elements<T: Summand>(product: &Product<T>) {
    let (height, width) = (product.left.lines, product.right.lines);
    for_each_2d(width, product.batch * height, |column, row| {
        multiply(product, row / height, &[row % height], &[column]);
    });
}

pub(super) fn by_blocks<T: Summand>(product: &Product<T>) {
    product.for_each_tile([BLOCK_ROWS, BLOCK_COLUMNS * LANES], LANES, |[matrix, top, left], lane| {
        let rows: Vec<_> = (0..BLOCK_ROWS).map(|row| top + row).collect();
        let columns: Vec<_> = (0..BLOCK_COLUMNS).map(|column| left + column * LANES + lane).collect();
        multiply(product, matrix, &rows, &columns);
    });
}

fn multiply<T: Summand>(product: &Product<T>, matrix: Val<u32>, rows: &[Val<u32>], columns: &[Val<u32>]) {
    let (left, right, terms) = (product.left, product.right, &product.terms);
    let row_starts: Vec<_> = rows.iter().map(|&row| left.start(matrix, row)).collect();
    let column_starts: Vec<_> = columns.iter().map(|&column| right.start(matrix, column)).collect();
    let sums = Sums::new(rows.len(), columns.len());
    let add_terms = |first: Val<u32>, count: u32| {
        let of_columns = |term| column_starts.iter().map(|&start| right.term(start, first + term)).collect();
        let of_columns: Vec<Vec<_>> = (0..count).map(of_columns).collect();
        for (row, &start) in row_starts.iter().enumerate() {
            for (term, right) in (0..count).zip(&of_columns) {
                sums.add(row, left.term(start, first + term), right);
            }
        }
    };
    let rest = terms.end - (terms.end - terms.start) % TERMS_AT_ONCE;
    for_step(terms.start..rest, TERMS_AT_ONCE, |first| add_terms(first, TERMS_AT_ONCE));
    for_(rest..terms.end, |term| add_terms(term, 1));
    product.store(matrix, rows, columns, &sums);
}
