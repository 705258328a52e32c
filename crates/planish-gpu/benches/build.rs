//! The time to build a kernel, optimise it and write it out. Run it with `cargo bench -p planish-gpu --bench build`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use planish_gpu::prelude::*;
use planish_gpu::{Arguments, Result};

type Generated = Kernel<(In<u32>, InOut<u32>)>;

/// Each ten statements have a loop, a branch, a read of a buffer and a write to one.
fn generate(statements: u32) -> Result<Generated> {
    kernel("generated", |x: In<u32>, y: InOut<u32>| {
        for_each(y.len(), |i| {
            let (mut sum, mut hash) = (var(i), var(1u32));
            for part in 0..statements / 10 {
                let start = x.at(i + part);
                hash *= 2 * part + 3;
                for_(..start % 8, |round| {
                    sum += hash.get() ^ round;
                    if_(sum.get().gt(start), || hash += sum >> 3);
                    hash ^= part;
                });
                sum -= start;
                hash += sum;
                y.set(i, sum + hash);
            }
        });
    })
}

fn fastest<T>(mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    let mut least = Duration::MAX;
    for _ in 0..20 {
        let start = Instant::now();
        black_box(work()?);
        least = least.min(start.elapsed());
    }
    Ok(least.as_secs_f64() * 1e3)
}

fn main() -> Result<()> {
    println!("| statements | built, ms | and optimised to SPIR-V, ms | or to WGSL, ms |\n| --- | --- | --- | --- |");
    for statements in [10, 1_000, 10_000, 100_000] {
        let built = fastest(|| generate(statements))?;
        let spirv = fastest(|| generate(statements)?.to_spirv(Arguments::PushConstants))?;
        let wgsl = fastest(|| generate(statements)?.to_wgsl(Arguments::PushConstants))?;
        println!("| {statements} | {built:.2} | {spirv:.2} | {wgsl:.2} |");
    }
    Ok(())
}
