//! The target for the interpreter, which `planish verify` gives the output of any optimiser.

use fastrand::Rng;
use planish_interp::{Buffer, Checks, DescriptorKind, Extent, FaultKind, Interface, Outline};
use planish_interp::{Program, Resources, Sampler, Setup, Wrap};

use crate::recipe::SEED_WORD;

const BUFFER_BYTES: usize = 512;

/// Any words load or are refused, and what loads runs or faults. The header's seed chooses the inputs.
pub fn interpreter(bytes: &[u8]) {
    let words = crate::words(bytes);
    let Ok(outline) = Outline::of(&words) else { return };
    let rng = &mut Rng::with_seed(words[SEED_WORD].into());
    let entry_point = rng.usize(..outline.entry_points.len().max(1));
    let setup = Setup { entry_point, subgroup_size: 1 << rng.u8(..8), ..Setup::default() };
    let Ok(program) = Program::new(&words, &setup) else { return };

    let mut resources = resources(program.interface(), rng);
    let mut checks = Checks { step_limit: 5000, variation: rng.u64(..4), trace: rng.bool(), ..Checks::default() };
    if rng.u8(..4) != 0 {
        checks.tolerated = FaultKind::TOLERABLE.into();
    }
    let input = rng.u64(..);
    _ = match program.interface().entry_point.stage {
        stage if stage.is_dispatched() => {
            program.dispatch_with([rng.u32(1..3), 1, 1], &|_, _| input, &mut resources, &checks)
        }
        _ => program.shade(rng.usize(1..9), &|_, index| input >> (8 * index), &mut resources, &checks),
    };
}

fn resources(interface: &Interface, rng: &mut Rng) -> Resources {
    // Small numbers make indices that are in bounds.
    let max = if rng.bool() { 3 } else { u32::MAX };
    let mut data = Rng::with_seed(rng.u64(..));
    let mut bytes = |count: usize| (0..count / 4).flat_map(|_| data.u32(..=max).to_le_bytes()).collect::<Vec<u8>>();
    let mut resources = Resources::default();
    resources.push_constants = bytes(128);
    for descriptor in &interface.descriptors {
        let wrap = [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp][rng.usize(..3)];
        resources.bind_sampler(descriptor.binding, Sampler { is_linear: rng.bool(), wrap });
        let buffer = match descriptor.kind {
            DescriptorKind::Buffer(ty) => {
                interface.types.fields(ty, BUFFER_BYTES as u64);
                interface.types.path(ty, rng.u64(..BUFFER_BYTES as u64));
                Buffer::new(bytes(BUFFER_BYTES))
            }
            DescriptorKind::Image(_) => {
                let extent = Extent { size: [2, 2, 1], layers: 6, levels: 2 };
                Buffer::image(extent, bytes((extent.texels() * Extent::TEXEL_BYTES) as usize))
            }
            DescriptorKind::Sampler => continue,
        };
        let handle = resources.add_buffer(buffer);
        (0..descriptor.count.unwrap_or(2).min(16)).for_each(|_| resources.bind(descriptor.binding, handle));
    }
    resources
}
