//! Runs the fuzz targets without libFuzzer: on their seeds, on seeded mutations, and on each fault that
//! has been found.

mod faults;

use std::path::Path;

use planish_fuzz::{MAX_BYTES, Seeds, interpreter, mutate_spirv, mutate_text, pipeline, reader, text, verify, wgsl};

type Mutator = fn(&mut [u8], usize, usize, u32) -> Option<usize>;

/// Gives each input to `target`, and then each step of a short walk of mutations from it.
fn replay(inputs: &[Vec<u8>], mutate: Mutator, target: impl Fn(&[u8])) {
    const STEPS: u32 = 4;
    let (mut tried, mut changed) = (0, 0);
    for input in inputs.iter().filter(|input| input.len() <= MAX_BYTES) {
        target(input);
        let (mut buffer, mut size) = (input.clone(), input.len());
        buffer.resize(MAX_BYTES, 0);
        for _ in 0..STEPS {
            tried += 1;
            size = mutate(&mut buffer, size, MAX_BYTES, tried).unwrap_or(size);
            target(&buffer[..size]);
        }
        changed += usize::from(buffer[..size] != input[..]);
    }
    assert!(changed * 2 > tried as usize / STEPS as usize, "only {changed} inputs were mutated");
}

#[test]
fn seeds_and_their_mutations_pass() -> anyhow::Result<()> {
    let mut seeds = Seeds::default();
    for folder in [
        "../planish-ir/tests",
        "../planish-opt/tests/passes",
        "../planish-spirv/tests/modules",
        "../planish-naga/tests/shaders",
    ] {
        seeds.add(Path::new(folder))?;
    }
    replay(&seeds.modules, mutate_spirv, |input| {
        reader(input);
        pipeline(input);
        interpreter(input);
        verify(input);
    });
    replay(&seeds.texts, mutate_text, text);
    replay(&seeds.wgsl, mutate_text, wgsl);
    Ok(())
}
