//! The folder in which `verify` leaves an input, and from which `run --replay` takes it. `docs/correctness.md` has the
//! format, which later releases must still read.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use planish::interp::{Binding, Buffer, Extent, Handle, Resources, Sampler, Wrap};
use planish::verify::Replay;
use serde::{Deserialize, Serialize};

use crate::files::{Destination, cannot_write, read_bytes};

const FORMAT: u32 = 1;
const MANIFEST: &str = "input.json";
const WRAPS: [(&str, Wrap); 3] = [("repeat", Wrap::Repeat), ("mirror", Wrap::Mirror), ("clamp", Wrap::Clamp)];

#[derive(Deserialize)]
struct Header {
    format: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    format: u32,
    entry_point: String,
    constants: BTreeMap<u32, u64>,
    subgroup_size: u32,
    groups: [u32; 3],
    invocations: usize,
    push_constants: Vec<u8>,
    /// The bytes of the Nth are in `N.bin`.
    buffers: Vec<Option<Image>>,
    bindings: Vec<Bound>,
    samplers: Vec<Sampling>,
    inputs: BTreeMap<String, Vec<u64>>,
}

#[derive(Serialize, Deserialize)]
struct Image {
    size: [u32; 3],
    layers: u32,
    levels: u32,
}

#[derive(Serialize, Deserialize)]
struct Bound {
    set: u32,
    binding: u32,
    buffer: usize,
}

#[derive(Serialize, Deserialize)]
struct Sampling {
    set: u32,
    binding: u32,
    linear: bool,
    wrap: String,
}

pub fn write(folder: &Path, replay: &Replay) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| cannot_write(folder))?;
    let write_file = |name: &str, bytes: &[u8]| {
        let path = folder.join(name);
        Destination::of(&path)?.write(bytes).with_context(|| cannot_write(&path))
    };
    let (resources, mut numbers, mut buffers) = (&replay.resources, BTreeMap::new(), Vec::new());
    for (number, (handle, buffer)) in resources.buffers().enumerate() {
        write_file(&format!("{number}.bin"), buffer.bytes())?;
        numbers.insert(handle, number);
        buffers.push(buffer.extent().map(|Extent { size, layers, levels }| Image { size, layers, levels }));
    }
    let (mut bindings, mut samplers) = (Vec::new(), Vec::new());
    for (&Binding { set, binding }, handles) in resources.bindings() {
        bindings.extend(handles.iter().map(|handle| Bound { set, binding, buffer: numbers[handle] }));
    }
    for (&Binding { set, binding }, elements) in resources.samplers() {
        for sampler in elements {
            let wrap = WRAPS.iter().filter(|(_, wrap)| *wrap == sampler.wrap).map(|&(name, _)| name).collect();
            samplers.push(Sampling { set, binding, linear: sampler.is_linear, wrap });
        }
    }
    let manifest = Manifest {
        format: FORMAT,
        entry_point: replay.entry_point.clone(),
        constants: replay.constants.iter().copied().collect(),
        subgroup_size: replay.subgroup_size,
        groups: replay.groups,
        invocations: replay.invocations,
        push_constants: resources.push_constants.clone(),
        buffers,
        bindings,
        samplers,
        inputs: replay.inputs.clone(),
    };
    write_file(MANIFEST, &serde_json::to_vec_pretty(&manifest)?)
}

pub fn read(folder: &Path) -> Result<Replay> {
    let path = folder.join(MANIFEST);
    let bytes = read_bytes(&path)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    parse(&text, folder).with_context(|| path.display().to_string())
}

fn parse(text: &str, folder: &Path) -> Result<Replay> {
    let Header { format } = serde_json::from_str(text)?;
    ensure!(format == FORMAT, "it has format {format}, and this version of Planish reads format {FORMAT}");
    let manifest: Manifest = serde_json::from_str(text)?;
    let (mut resources, mut handles) = (Resources::default(), Vec::<Handle>::new());
    resources.push_constants = manifest.push_constants;
    for (number, image) in manifest.buffers.into_iter().enumerate() {
        let bytes = read_bytes(&folder.join(format!("{number}.bin")))?;
        handles.push(resources.add_buffer(match image {
            Some(Image { size, layers, levels }) => {
                let extent = Extent { size, layers, levels };
                let wanted = extent.texels().saturating_mul(Extent::TEXEL_BYTES);
                ensure!(
                    bytes.len() as u64 == wanted,
                    "{number}.bin has {} bytes, and its image has {wanted}",
                    bytes.len()
                );
                Buffer::image(extent, bytes)
            }
            None => Buffer::new(bytes),
        }));
    }
    for Bound { set, binding, buffer } in manifest.bindings {
        resources.bind(
            Binding { set, binding },
            *handles.get(buffer).with_context(|| format!("there is no buffer {buffer}"))?,
        );
    }
    for Sampling { set, binding, linear, wrap } in manifest.samplers {
        let known = WRAPS.iter().find(|(name, _)| *name == wrap);
        let &(_, wrap) =
            known.with_context(|| format!("a sampler's wrap is repeat, mirror or clamp, and not {wrap:?}"))?;
        resources.bind_sampler(Binding { set, binding }, Sampler { is_linear: linear, wrap });
    }
    let Manifest { entry_point, subgroup_size, groups, invocations, inputs, .. } = manifest;
    let constants = manifest.constants.into_iter().collect();
    Ok(Replay { entry_point, constants, subgroup_size, groups, invocations, resources, inputs })
}
