//! Turns the user's SPIR-V into a module that may be handed to a driver.
//!
//! wgpu checks nothing in SPIR-V that it passes through, and drivers crash on what is wrong. So a driver gets only
//! what Planish's writer wrote, from a module that its reader and its interpreter both accept, with one entry
//! point, no dead code, and no capability or size that the device lacks.

use planish::interp::{Descriptor, Outline, Program, Setup, Stage};
use planish::{Change, Options, Pass, Spec, Step};
use planish_gpu::WgpuContext;
use planish_gpu::wgpu::{self, Features};
use planish_spec::binary::decode_string;
use planish_spec::grammar::Enumeration;
use planish_spec::{Capability, Decoration, ExecutionModel, Op};
use planish_spirv::edit::binary::{Instruction, declarations, decorated, filter};

/// One run of a compute shader.
pub struct Dispatch<'a> {
    /// The module, in the host's byte order.
    pub words: &'a [u32],
    pub entry_point: &'a str,
    /// Values for specialisation constants. The others keep their defaults.
    pub specs: &'a [Spec],
    pub groups: [u32; 3],
}

pub struct Prepared {
    pub words: Vec<u32>,
    /// The module before its bindings were renumbered.
    pub program: Program,
    /// For each binding of set 0 in `words`, the variables that have it.
    pub bindings: Vec<Vec<Descriptor>>,
}

pub fn prepare(dispatch: &Dispatch<'_>, context: &WgpuContext) -> Result<Prepared, String> {
    let (mut words, program) = load(dispatch)?;
    check_capabilities(&words, context.device.features())?;
    check_sizes(&program, dispatch.groups, &context.limits)?;
    let descriptors = program.interface().descriptors.chunk_by(|a, b| a.binding == b.binding);
    let bindings: Vec<_> = descriptors.map(<[Descriptor]>::to_vec).collect();
    renumber(&mut words, &bindings)?;
    Ok(Prepared { words, program, bindings })
}

/// The entry point alone, with its constants, as words and as the interpreter loads it.
fn load(dispatch: &Dispatch<'_>) -> Result<(Vec<u32>, Program), String> {
    let &Dispatch { words, entry_point, specs, .. } = dispatch;
    let outline = Outline::of(words).map_err(|error| error.to_string())?;
    if !outline.entry_points.iter().any(|entry| entry.name == entry_point && entry.stage == Stage::Compute) {
        return Err(format!("only compute shaders are run, and the module has none named {entry_point}"));
    }
    let mut options = Options::default();
    // Specialise first: a constant that only another entry point uses can still be named.
    options.specs = specs.to_vec();
    options.steps = vec![Step::Change(Change::FreezeSpecConstants)];
    let words = isolate(&rewrite(words, &options)?, entry_point);
    let dead_code = Pass::all().filter(|pass| pass.name() == "dce").map(Step::Pass);
    options.specs.clear();
    options.steps = [Change::FoldSpecConstants, Change::StripNonSemantic].map(Step::Change).into();
    options.steps.extend(dead_code.chain([Step::Change(Change::TrimCapabilities)]));
    let words = rewrite(&words, &options)?;
    let program = Program::new(&words, &Setup::default()).map_err(|error| error.to_string())?;
    Ok((words, program))
}

fn rewrite(words: &[u32], options: &Options) -> Result<Vec<u32>, String> {
    let rewritten = planish::optimize(words, options).map_err(|error| error.to_string())?;
    match rewritten.notices.iter().find(|notice| notice.is_decline()) {
        Some(notice) => Err(format!("the module cannot be checked: {notice}")),
        None => Ok(rewritten.words),
    }
}

/// Drops the other entry points, and their modes.
fn isolate(words: &[u32], name: &str) -> Vec<u32> {
    let is_chosen = |inst: Instruction<'_>| matches!(inst.operands, [ExecutionModel::GLCompute, _, rest @ ..] if decode_string(rest) == name);
    let mut function = None;
    filter(words, |inst| match inst.op {
        Op::EntryPoint if is_chosen(inst) => function.replace(inst.operands[1]).is_none(),
        Op::EntryPoint => false,
        Op::ExecutionMode | Op::ExecutionModeId => inst.operands.first() == function.as_ref(),
        _ => true,
    })
}

/// The feature with which wgpu turns a capability on, if it ever does.
fn feature_for(capability: u32) -> Option<Features> {
    Some(match capability {
        Capability::Matrix | Capability::Shader | Capability::ImageQuery => Features::empty(),
        Capability::Sampled1D | Capability::Image1D | Capability::StorageImageExtendedFormats => Features::empty(),
        Capability::Float16 | Capability::StorageBuffer16BitAccess => Features::SHADER_F16,
        Capability::UniformAndStorageBuffer16BitAccess => Features::SHADER_F16,
        // wgpu has no feature for it, and turns it on where it can. It comes in one extension with `Float16`.
        Capability::Int8 => Features::SHADER_F16,
        Capability::Float64 => Features::SHADER_F64,
        Capability::Int16 => Features::SHADER_I16,
        Capability::Int64 => Features::SHADER_INT64,
        Capability::Int64Atomics => Features::SHADER_INT64_ATOMIC_ALL_OPS,
        Capability::AtomicFloat32AddEXT => Features::SHADER_FLOAT32_ATOMIC,
        Capability::GroupNonUniformClustered => return None,
        Capability::GroupNonUniform..=Capability::GroupNonUniformQuad => Features::SUBGROUP,
        _ => return None,
    })
}

fn check_capabilities(words: &[u32], features: Features) -> Result<(), String> {
    for &capability in declarations(words).filter(|inst| inst.op == Op::Capability).flat_map(|inst| inst.operands) {
        let cause = match feature_for(capability) {
            Some(feature) if features.contains(feature) => continue,
            Some(_) => "the device lacks",
            None => "wgpu does not turn on",
        };
        let name =
            Enumeration::named("Capability").and_then(|all| all.case(capability)).map(|case| case.name.to_owned());
        return Err(format!(
            "the shader needs the capability {}, which {cause}",
            name.unwrap_or(capability.to_string())
        ));
    }
    Ok(())
}

fn check_sizes(program: &Program, groups: [u32; 3], limits: &wgpu::Limits) -> Result<(), String> {
    let [x, y, z] = program.interface().workgroup_size;
    let sizes = [
        (x, limits.max_compute_workgroup_size_x, "invocations along a workgroup's x"),
        (y, limits.max_compute_workgroup_size_y, "invocations along a workgroup's y"),
        (z, limits.max_compute_workgroup_size_z, "invocations along a workgroup's z"),
        (x * y * z, limits.max_compute_invocations_per_workgroup, "invocations in a workgroup"),
        (program.workgroup_bytes() as u32, limits.max_compute_workgroup_storage_size, "bytes of workgroup memory"),
        (groups.into_iter().fold(0, u32::max), limits.max_compute_workgroups_per_dimension, "workgroups along an axis"),
    ];
    match sizes.iter().find(|(size, max, _)| size > max) {
        Some((size, max, what)) => Err(format!("there are {size} {what}, and the device takes {max}")),
        None => Ok(()),
    }
}

/// Puts every variable in set 0, with bindings that have no gaps, since that is how wgpu lays out a set on Vulkan.
fn renumber(words: &mut [u32], bindings: &[Vec<Descriptor>]) -> Result<(), String> {
    let sets = decorated(words, Decoration::DescriptorSet);
    let mut changes = Vec::new();
    for inst in declarations(words).filter(|inst| inst.op == Op::Decorate) {
        match *inst.operands {
            [_, Decoration::DescriptorSet, _] => changes.push((inst.offset + 3, 0)),
            [id, Decoration::Binding, number] => {
                let set = *sets.get(&id).ok_or("a variable has a binding and no descriptor set")?;
                let key = |views: &Vec<Descriptor>| (views[0].binding.set, views[0].binding.binding);
                let index =
                    bindings.binary_search_by_key(&(set, number), key).unwrap_or(bindings.len() + changes.len());
                changes.push((inst.offset + 3, index as u32));
            }
            _ => {}
        }
    }
    for (offset, word) in changes {
        words[offset] = word;
    }
    Ok(())
}
