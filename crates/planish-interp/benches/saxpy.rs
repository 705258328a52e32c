//! Invocations a second on one core, for saxpy as glslang writes it.

use std::time::Instant;

use planish_interp::{Binding, Buffer, Checks, Program, Resources, Setup};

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

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let program = Program::new(&planish_testkit::compile_glsl(SAXPY)?, &Setup::default())?;
    for (count, races) in [1 << 14, 1 << 20].into_iter().flat_map(|count: u32| [(count, true), (count, false)]) {
        let mut resources = Resources::default();
        resources.push_constants = [count, 2f32.to_bits()].map(u32::to_le_bytes).concat();
        let [_, y] = [0, 1].map(|binding| {
            let handle = resources.add_buffer(Buffer::from_words(&vec![1f32.to_bits(); count as usize]));
            resources.bind(Binding { set: 0, binding }, handle);
            handle
        });
        let (checks, mut seconds) = (Checks { races, ..Checks::default() }, Vec::new());
        for _ in 0..RUNS {
            let start = Instant::now();
            program.dispatch([count / 64, 1, 1], &mut resources, &checks)?;
            seconds.push(start.elapsed().as_secs_f64());
        }
        assert_eq!(
            resources.buffer(y),
            &Buffer::from_words(&vec![(1.0 + 2.0 * RUNS as f32).to_bits(); count as usize])
        );
        seconds.sort_by(f64::total_cmp);
        let [best, median] = [0, seconds.len() / 2].map(|at| f64::from(count) / seconds[at] / 1e6);
        let checked = if races { "all checks" } else { "all but races" };
        println!("{count:>8} invocations, {checked:<13}: {median:.0} million a second (best {best:.0})");
    }
    Ok(())
}
