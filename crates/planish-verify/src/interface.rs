//! Compares what two modules declare to the driver, the application and the neighbouring stages.
//!
//! The second may drop an input, a binding or an output. If that was needed, running them shows it.

use std::collections::BTreeMap;

use planish_interp::{
    Decorations, Descriptor, DescriptorKind, ImageType, Interface, Port, Slot, Stage, TypeId, Types, case_name,
};
use planish_spec::{BuiltIn, Decoration};

/// The first difference, in words.
type Comparison = Result<(), String>;

const INTERPOLATION: [u32; 4] = [Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample];
const RATE: [u32; 5] = [
    Decoration::PerVertexKHR,
    Decoration::ExplicitInterpAMD,
    Decoration::Patch,
    Decoration::PerPrimitiveEXT,
    Decoration::PerViewNV,
];
const FEEDBACK: [u32; 3] = [Decoration::Offset, Decoration::XfbBuffer, Decoration::XfbStride];
/// A driver is freer without these, so they may be gained but not lost.
const RESTRICTIONS: [u32; 4] = [Decoration::Invariant, Decoration::Coherent, Decoration::Volatile, Decoration::Aliased];
const UNKNOWN_FORMAT: u32 = 0;
/// Layouts are compared scalar by scalar up to this offset. Beyond it, only running shows a change.
const COMPARED_BYTES: u64 = 4096;

pub fn compare(first: &Interface, second: &Interface) -> Comparison {
    if first.workgroup_size != second.workgroup_size {
        return Err(format!(
            "the size of a workgroup was {:?} and is {:?}",
            first.workgroup_size, second.workgroup_size
        ));
    }
    for (ours, theirs, which) in [(first, second, "first"), (second, first, "second")] {
        if let Some(mode) = ours.modes.iter().find(|mode| !theirs.modes.contains(mode)) {
            let operands: String = mode[1..].iter().map(|operand| format!(" {operand}")).collect();
            let name = case_name("ExecutionMode", mode[0]);
            return Err(format!("the execution modes are not the same: only the {which} module has {name}{operands}"));
        }
    }
    inputs(first, second)?;
    outputs(first, second)?;
    if let (Some(was), Some(is)) = (first.push_constants, second.push_constants)
        && is_laid_out_alike((&first.types, was), (&second.types, is)) == Some(false)
    {
        return Err("the layout of the push constants is not the same".into());
    }
    second.descriptors.iter().try_for_each(|descriptor| binding(first, &second.types, descriptor))
}

/// One port for each slot. Those of an array of vertices are alike, and only an invalid module has others that overlap.
pub fn by_slot(ports: &[Port]) -> BTreeMap<Slot, &Port> {
    ports.iter().map(|port| (port.slot, port)).collect()
}

fn inputs(first: &Interface, second: &Interface) -> Comparison {
    let known = by_slot(&first.inputs);
    for is in by_slot(&second.inputs).into_values() {
        let place = || format!("the input at {}", is.slot);
        match (known.get(&is.slot), is.slot) {
            (Some(was), _) => {
                port(was, is, &place)?;
                if first.entry_point.stage == Stage::Fragment {
                    interpolation(was, is, &place)?;
                }
            }
            (None, Slot::BuiltIn { .. }) => {}
            (None, _) => return Err(format!("only the second module has {}", place())),
        }
    }
    if first.entry_point.stage == Stage::Fragment {
        for (ours, theirs, which) in [(first, second, "first"), (second, first, "second")] {
            // Devices differ in whether an input that is only declared counts.
            if let Some(port) = ours.inputs.iter().find(|port| port.is_used && is_per_sample(port))
                && !theirs.inputs.iter().any(is_per_sample)
            {
                return Err(format!("only the {which} module runs for each sample, for its input at {}", port.slot));
            }
        }
    }
    Ok(())
}

fn is_per_sample(input: &Port) -> bool {
    input.decorations.has(Decoration::Sample)
        || matches!(input.slot, Slot::BuiltIn { built_in: BuiltIn::SampleId | BuiltIn::SamplePosition, .. })
}

fn outputs(first: &Interface, second: &Interface) -> Comparison {
    let kept = by_slot(&second.outputs);
    for was in by_slot(&first.outputs).into_values() {
        let place = || format!("the output at {}", was.slot);
        let is_captured = |port: &Port| port.decorations.has(Decoration::Offset);
        let Some(is) = kept.get(&was.slot) else {
            if is_captured(was) {
                return Err(format!("the second module lacks {}, which transform feedback captures", place()));
            }
            continue;
        };
        port(was, is, &place)?;
        interpolation(was, is, &place)?;
        if is_captured(was) || is_captured(is) {
            unchanged(&FEEDBACK, &was.decorations, &is.decorations, &place)?;
        }
        if was.stream != is.stream {
            return Err(format!("{} is in another stream", place()));
        }
    }
    Ok(())
}

fn port(was: &Port, is: &Port, place: &dyn Fn() -> String) -> Comparison {
    // The signedness of a built-in is the module's own affair.
    if (was.ty, was.rate) != (is.ty, is.rate) || (was.signed != is.signed && matches!(was.slot, Slot::Location { .. }))
    {
        return Err(format!("{} has another type", place()));
    }
    unchanged(&RATE, &was.decorations, &is.decorations, place)?;
    match RESTRICTIONS.iter().find(|&&kind| was.decorations.has(kind) && !is.decorations.has(kind)) {
        Some(&kind) => Err(lost(kind, &place())),
        None => Ok(()),
    }
}

/// Integers are never interpolated, and front ends differ in whether they say so.
fn interpolation(was: &Port, is: &Port, place: &dyn Fn() -> String) -> Comparison {
    if was.ty.is_float() { unchanged(&INTERPOLATION, &was.decorations, &is.decorations, place) } else { Ok(()) }
}

fn lost(decoration: u32, place: &str) -> String {
    format!("{place} has lost {}", case_name("Decoration", decoration))
}

fn unchanged(kinds: &[u32], was: &Decorations, is: &Decorations, place: &dyn Fn() -> String) -> Comparison {
    let Some(&kind) = kinds.iter().find(|&&kind| was.get(kind) != is.get(kind)) else { return Ok(()) };
    let name = case_name("Decoration", kind);
    Err(match (was.get(kind), is.get(kind)) {
        (Some(was), Some(is)) => format!("the {name} of {} was {was} and is {is}", place()),
        (Some(_), None) => lost(kind, &place()),
        _ => format!("{} has gained {name}", place()),
    })
}

/// Compares a variable of the second module with those that the first has on its binding.
fn binding(first: &Interface, types: &Types, is: &Descriptor) -> Comparison {
    let mut views: Vec<&Descriptor> = first.descriptors.iter().filter(|was| was.binding == is.binding).collect();
    if views.is_empty() {
        return Err(format!("only the second module uses {is}"));
    }
    views.retain(|was| is_same_kind(was, is));
    if views.is_empty() {
        return Err(format!("{is} is another kind of descriptor, or another number of them"));
    }
    let layout = |was: &&Descriptor| match (was.kind, is.kind) {
        (DescriptorKind::Buffer(was), DescriptorKind::Buffer(is)) => {
            is_laid_out_alike((&first.types, was), (types, is))
        }
        _ => None,
    };
    if views.iter().map(layout).all(|is_alike| is_alike == Some(false)) {
        return Err(format!("the layout of {is} is not the same"));
    }
    for (offset, decorations) in &is.members {
        let members = || views.iter().flat_map(|was| &was.members).filter(|(at, _)| at == offset).map(|(_, was)| was);
        let attachment = |decorations: &Decorations| decorations.get(Decoration::InputAttachmentIndex);
        let namesake = members().find(|was| attachment(was) == attachment(decorations)).or(members().next());
        let Some(namesake) = namesake else { continue };
        unchanged(&[Decoration::InputAttachmentIndex], namesake, decorations, &|| is.to_string())?;
        let is_lost = |&&kind: &&u32| !decorations.has(kind) && members().all(|was| was.has(kind));
        if let Some(&kind) = RESTRICTIONS.iter().find(is_lost) {
            return Err(lost(kind, &is.to_string()));
        }
        if decorations.has(Decoration::Restrict) && !members().any(|was| was.has(Decoration::Restrict)) {
            return Err(format!("{is} has gained Restrict"));
        }
    }
    Ok(())
}

/// Whether what suits one variable suits the other. A combined image and sampler may be used as either.
fn is_same_kind(was: &Descriptor, is: &Descriptor) -> bool {
    let is_alike = match (was.kind, is.kind) {
        (DescriptorKind::Buffer(_), DescriptorKind::Buffer(_)) => was.is_uniform == is.is_uniform,
        (DescriptorKind::Image(_), DescriptorKind::Sampler) => was.has_sampler,
        // A sampled image need not say what its format is.
        (DescriptorKind::Image(old), DescriptorKind::Image(new)) if !new.is_storage && new.format == UNKNOWN_FORMAT => {
            ImageType { format: UNKNOWN_FORMAT, ..old } == new
        }
        (old, new) => old == new,
    };
    is_alike && was.count == is.count
}

/// Whether two blocks have their scalars at the same offsets. `None` if they have other scalars, as when an unused
/// member is dropped, padding is spelled out, or an array of structs is read as words.
fn is_laid_out_alike(was: (&Types, TypeId), is: (&Types, TypeId)) -> Option<bool> {
    let [was, is] = [was, is].map(|(types, ty)| {
        let element = types.runtime_element(ty);
        let end = types.size(ty).saturating_add(element.map_or(0, |(_, stride)| 2 * stride));
        let mut places: Vec<(u64, u32)> =
            types.fields(ty, end.min(COMPARED_BYTES)).iter().map(|field| (field.offset, field.ty.width())).collect();
        // A row-major matrix may have become its transpose.
        places.sort_unstable();
        ((types[ty].scalars, element.map(|(element, _)| (types[element].scalars, types[element].depth))), places)
    });
    (was.0 == is.0).then(|| was.1.iter().zip(&is.1).all(|(was, is)| was == is))
}
