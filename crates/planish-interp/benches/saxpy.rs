//! Invocations a second on one core, for saxpy as glslang writes it.

use std::time::Instant;

use planish_interp::{Binding, Buffer, Checks, Fault, Program, Resources, Setup};

const SAXPY: &str = "#version 450
    layout(local_size_x = 64) in;
    layout(push_constant) uniform Push { uint n; float a; };
    layout(binding = 0) readonly buffer X { float x[]; };
    layout(binding = 1) buffer Y { float y[]; };
    void main() {
        uint i = gl_GlobalInvocationID.x;
        if (i < n) y[i] = a * x[i] + y[i];
    }";
const RUNS: u32 = 41;

/// In millions of invocations a second, for the median dispatch.
fn rate(program: &Program, count: u32, checks: &Checks) -> Result<f64, Fault> {
    let filled = |value: f32| Buffer::from_words(&vec![value.to_bits(); count as usize]);
    let mut resources = Resources::default();
    resources.push_constants = [count, 2f32.to_bits()].map(u32::to_le_bytes).concat();
    let [_, y] = [0, 1].map(|binding| {
        let handle = resources.add_buffer(filled(1.0));
        resources.bind(Binding { set: 0, binding }, handle);
        handle
    });
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        program.dispatch([count / 64, 1, 1], &mut resources, checks)?;
        times.push(start.elapsed());
    }
    assert_eq!(resources.buffer(y), &filled(1.0 + 2.0 * RUNS as f32));
    times.sort();
    Ok(f64::from(count) / times[times.len() / 2].as_secs_f64() / 1e6)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let program = Program::new(&planish_testkit::compile_glsl(SAXPY)?, &Setup::default())?;
    println!("| invocations | all checks | all but races |\n| --- | --- | --- |");
    for count in [1 << 14, 1 << 20] {
        let [all, no_races] = [true, false].map(|races| rate(&program, count, &Checks { races, ..Checks::default() }));
        println!("| {count} | {:.0} | {:.0} |", all?, no_races?);
    }
    Ok(())
}
