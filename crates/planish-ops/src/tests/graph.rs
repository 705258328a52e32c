//! Breadth-first search, against a plain queue.

use std::collections::VecDeque;

use crate::UNREACHED;
use crate::prelude::*;

use super::harness::*;

struct Edges {
    offsets: Vec<u32>,
    targets: Vec<u32>,
}

impl Edges {
    fn new<I: IntoIterator<Item = u32>>(vertices: u32, mut targets_of: impl FnMut(u32) -> I) -> Edges {
        let mut edges = Edges { offsets: vec![0], targets: Vec::new() };
        for vertex in 0..vertices {
            edges.targets.extend(targets_of(vertex));
            edges.offsets.push(edges.targets.len() as u32);
        }
        edges
    }

    /// A few have many edges, and some none.
    fn random(vertices: u32) -> Edges {
        let mut random = fastrand::Rng::with_seed(1);
        Edges::new(vertices, |vertex| {
            let degree = if vertex % 500 == 0 { vertices / 20 + 1 } else { random.u32(0..7) };
            (0..degree).map(|_| random.u32(..vertices)).collect::<Vec<_>>()
        })
    }

    fn depths(&self, sources: &[u32]) -> Vec<u32> {
        let mut depths = vec![UNREACHED; self.offsets.len() - 1];
        let mut queue: VecDeque<_> = sources.iter().map(|&source| (source as usize, 0)).collect();
        while let Some((vertex, depth)) = queue.pop_front() {
            if depths.get(vertex) == Some(&UNREACHED) {
                depths[vertex] = depth;
                let targets = &self.targets[self.offsets[vertex] as usize..self.offsets[vertex + 1] as usize];
                queue.extend(targets.iter().map(|&target| (target as usize, depth + 1)));
            }
        }
        depths
    }

    fn check(&self, device: &Device, sources: &[u32], limits: &[u32]) -> Result<()> {
        let (offsets, targets, expected) =
            (device.upload(&self.offsets)?, device.upload(&self.targets)?, self.depths(sources));
        let (graph, sources) = (Graph::new(&offsets, &targets)?, device.upload(sources)?);
        assert_same(&graph.breadth_first(&sources)?.download()?, &expected);
        for &limit in limits {
            let within: Vec<_> = expected.iter().map(|&depth| if depth <= limit { depth } else { UNREACHED }).collect();
            assert_same(&graph.breadth_first_within(&sources, limit)?.download()?, &within);
        }
        Ok(())
    }
}

#[test]
fn random_graphs() -> Result<()> {
    on_every_rig(|rig| {
        [0, 1, 2, 30].into_iter().try_for_each(|len| Edges::random(len).check(&rig.device, &[0], &[0, 1, u32::MAX]))?;
        Edges::random(30).check(&rig.device, &[], &[1])?;
        let vertices = if rig.is_interpreter() { 1500 } else { 200_000 };
        Edges::random(vertices).check(&rig.device, &[7, 0, 7, vertices, u32::MAX], &[2])
    })
}

#[test]
fn levels_around_each_threshold() -> Result<()> {
    on_every_rig(|rig| {
        let window = 4 * rig.tuning.items * rig.tuning.workgroup_size;
        lengths_around(&[1024, window]).into_iter().try_for_each(|width| {
            // Each vertex of the first level has its own in the second.
            let targets = |v: u32| if v == 0 { 1..width + 1 } else { v + width..(v + width + 1).min(2 * width + 1) };
            Edges::new(2 * width + 1, targets).check(&rig.device, &[0], &[2])
        })
    })
}

#[test]
fn a_path_deeper_than_a_loop_may_go() -> Result<()> {
    on_lavapipe(|rig| Edges::new(70_000, |vertex| [vertex + 1]).check(&rig.device, &[0], &[1000]))?;
    on_both_targets(|rig| Edges::new(3000, |vertex| [vertex + 1]).check(&rig.device, &[0], &[]))
}

#[test]
fn a_vertex_of_huge_degree() -> Result<()> {
    on_lavapipe(|rig| {
        Edges::new(HUGE + 1, |vertex| 1..if vertex == 0 { HUGE + 1 } else { 1 }).check(&rig.device, &[0], &[])
    })
}

#[test]
fn malformed_graphs_are_safe() -> Result<()> {
    on_every_rig(|rig| {
        let (targets, source) = (rig.device.upload(&[1, 9, u32::MAX, 2])?, rig.device.upload(&[0])?);
        let search = |offsets: &[u32]| Graph::new(&rig.device.upload(offsets)?, &targets)?.breadth_first(&source);
        assert_eq!(search(&[0, 3, 99, u32::MAX, u32::MAX])?.download()?, [0, 1, 2, UNREACHED]);
        assert_eq!(search(&[0, 4, 0, 4, 1])?.read(0)?, 0);
        assert_error(search(&[]), "Graph::new: there are no offsets");
        Ok(())
    })
}
