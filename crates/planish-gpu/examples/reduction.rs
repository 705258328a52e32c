//! A sum by a tree in workgroup memory. `planish-ops` has a faster one; this shows the parts.

use anyhow::ensure;
use planish_gpu::prelude::*;

const GROUP: u32 = 256;

/// The sum of `value` over the workgroup. It is an ordinary generic function.
fn workgroup_sum<T: Number>(value: Val<T>) -> Val<T> {
    let sums = Shared::<T>::uninit(GROUP);
    sums.set(lane(), value);
    barrier();
    // Rust's own loop runs as the kernel is built, so the tree is unrolled.
    for width in (0..GROUP.ilog2()).rev().map(|level| 1 << level) {
        if_(lane().lt(width), || sums.set(lane(), sums.at(lane()) + sums.at(lane() + width)));
        barrier();
    }
    sums.at(0)
}

fn main() -> anyhow::Result<()> {
    let sum_groups = kernel("sum_groups", |x: In<u32>, sums: InOut<u32>| {
        for_each_group(sums.len(), GROUP, |group, lane| {
            let sum = workgroup_sum(x.get_or(group * GROUP + lane, 0));
            if_(lane.eq(0), || sums.set(group, sum));
        });
    })?;

    let numbers: Vec<u32> = (0..1_000_003).map(|i| i % 1000).collect();
    let device = Device::best()?;
    let mut level = device.upload(&numbers)?;
    while level.len() > 1 {
        let mut sums = device.scratch(level.len().div_ceil(GROUP))?;
        sum_groups.run(&device, (&level, &mut sums))?;
        level = sums;
    }

    let (sum, expected) = (level.read(0)?, numbers.iter().sum::<u32>());
    ensure!(sum == expected, "the device has {sum}, and the host {expected}");
    println!("{} numbers add up to {sum} on {}", numbers.len(), device.info());
    Ok(())
}
