//! Searching a graph.

use std::collections::VecDeque;

use planish_ops::UNREACHED;

use super::*;

pub const GRAPH: Family = &[("breadth-first search", |device, len| {
    let vertices = len / 8;
    let (offsets, targets) = (random_offsets(1, len, vertices), random_words(2, len, ..vertices as u32));
    // Several, as one might have no edges.
    let sources = vec![0u32, 1, 2, 3];
    let (mut depths, mut queue) = (vec![UNREACHED; vertices], VecDeque::from(sources.clone()));
    depths[..sources.len()].fill(0);
    while let Some(vertex) = queue.pop_front().map(|vertex| vertex as usize) {
        for &target in &targets[offsets[vertex] as usize..offsets[vertex + 1] as usize] {
            if depths[target as usize] == UNREACHED {
                depths[target as usize] = depths[vertex] + 1;
                queue.push_back(target);
            }
        }
    }
    let case = Case::new(device, (offsets, targets, sources), exactly(&depths), |(offsets, targets, sources)| {
        Graph::new(offsets, targets)?.breadth_first(sources)
    })?;
    Ok(case.sized(format!("{} edges", amount(len))))
})];
