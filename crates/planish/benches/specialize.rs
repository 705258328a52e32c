//! `cargo bench -p planish --bench specialize`: the time and size of a variant of an ubershader, beside
//! `spirv-opt` from `PATH`.
//!
//! Each time is the mean, over several random choices of flags, of the fastest of several runs. That
//! of `spirv-opt` is its CPU time, less what it takes on a shader with nothing in it. It needs Unix.

use std::fmt::Write;
use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use planish::{Prepared, Spec};
use planish_testkit::{compile_glsl, spirv_opt, validate};

const VARIANTS: u32 = 8;

/// A shader in which each flag guards a load and five integer operations.
fn ubershader(flags: u32) -> Result<Vec<u32>> {
    let mut source = String::from(
        "#version 450\nlayout(local_size_x = 64) in;\n\
         layout(set = 0, binding = 0) readonly buffer In { uint in_[]; };\n\
         layout(set = 0, binding = 1) buffer Out { uint out_[]; };\n",
    );
    let mut body = String::new();
    for k in 0..flags {
        let (shift, factor, offset) = (k % 13 + 7, (2 * k + 3).wrapping_mul(0x9E37_79B1), k * 61 % 16320);
        writeln!(source, "layout(constant_id = {k}) const bool F{k} = {};", k % 16 != 15)?;
        writeln!(body, "if (F{k}) {{ x = (x ^ (x >> {shift})) * {factor}u + in_[t + {offset}u]; }}")?;
    }
    let start = "uint t = gl_LocalInvocationIndex, x = in_[t], y = in_[t + 64u];";
    compile_glsl(&format!("{source}void main() {{\n{start}\n{body}out_[t] = x;\n}}"))
}

/// The CPU time of the programs that this one has run.
fn children() -> Duration {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("the request is valid");
    Duration::from_micros((usage.user_time() + usage.system_time()).num_microseconds() as u64)
}

fn fastest<T>(runs: u32, clock: impl Fn() -> Duration, mut work: impl FnMut() -> T) -> Duration {
    let once = |_| {
        let start = clock();
        black_box(work());
        clock() - start
    };
    (0..runs).map(once).min().unwrap_or_default()
}

fn peer(module: &[u32], on: &[bool]) -> Result<Vec<u32>> {
    let values: Vec<String> = on.iter().enumerate().map(|(id, on)| format!("{id}:{on}")).collect();
    let values = format!("--set-spec-const-default-value={}", values.join(" "));
    spirv_opt(module, &["--skip-validation", &values, "--freeze-spec-const", "--fold-spec-const-op-composite", "-O"])
}

fn main() -> Result<()> {
    let start = Instant::now();
    let wall = || start.elapsed();
    let smallest = ubershader(1)?;
    let start_up = fastest(20, children, || peer(&smallest, &[false]));
    println!("| flags | on | `Prepared::new`, µs | variant, µs | bytes | spirv-opt, µs | bytes | speed-up |");
    println!("| --- | --- | --- | --- | --- | --- | --- | --- |");
    for (flags, count) in [(450, 112), (450, 28), (450, 450), (1800, 112)] {
        let module = ubershader(flags)?;
        let (preparing, prepared) = (fastest(50, wall, || Prepared::new(&module)), Prepared::new(&module)?);
        let (mut times, mut bytes) = ([Duration::ZERO; 2], [0; 2]);
        for seed in 0..VARIANTS {
            let mut on: Vec<bool> = (0..flags).map(|flag| flag < count).collect();
            fastrand::Rng::with_seed(seed.into()).shuffle(&mut on);
            let specs: Vec<Spec> = (0u32..).zip(&on).map(|(id, &on)| Spec::new(id, on)).collect();
            let variant = prepared.specialize(&specs)?;
            validate(&variant)?;
            times[0] += fastest(300, wall, || prepared.specialize(&specs));
            times[1] += fastest(3, children, || peer(&module, &on)) - start_up;
            bytes[0] += size_of_val(&variant[..]);
            bytes[1] += size_of_val(&peer(&module, &on)?[..]);
        }
        let [time, peer_time] = times.map(|time| (time / VARIANTS).as_micros());
        let [bytes, peer_bytes] = bytes.map(|bytes| bytes / VARIANTS as usize);
        let (preparing, speed_up) = (preparing.as_micros(), times[1].div_duration_f64(times[0]));
        println!("| {flags} | {count} | {preparing} | {time} | {bytes} | {peer_time} | {peer_bytes} | {speed_up:.0} |");
    }
    Ok(())
}
