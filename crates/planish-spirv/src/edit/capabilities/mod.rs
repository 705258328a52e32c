//! Removes the capabilities that nothing in a module needs, and the extensions that came with them.
//!
//! The grammar lists most needs, and `needs` adds those that only the specification's prose states. A
//! capability can go only if it is in `TRIMMABLE`, the capabilities whose needs these two cover.

mod needs;

use planish_spec::binary::{Version, decode_string};
use planish_spec::enablers::Feature;
use planish_spec::{Capability as C, Decoration, Op};
use rustc_hash::FxHashSet;

use super::Result;
use super::binary::{Instruction, Output, declarations, instructions, version};
use needs::Needs;

#[rustfmt::skip]
const TRIMMABLE: &[u32] = &[
    C::Int8, C::Int16, C::Int64, C::Float16, C::Float64, C::Int64Atomics, C::DotProduct, C::CooperativeMatrixKHR,
    C::AtomicFloat16AddEXT, C::AtomicFloat32AddEXT, C::AtomicFloat64AddEXT,
    C::AtomicFloat16MinMaxEXT, C::AtomicFloat32MinMaxEXT, C::AtomicFloat64MinMaxEXT,
    C::StorageBuffer8BitAccess, C::UniformAndStorageBuffer8BitAccess, C::StoragePushConstant8,
    C::StorageBuffer16BitAccess, C::UniformAndStorageBuffer16BitAccess, C::StoragePushConstant16, C::StorageInputOutput16,
    C::PhysicalStorageBufferAddresses, C::VulkanMemoryModelDeviceScope, C::ShaderNonUniform,
    C::ImageQuery, C::ImageGatherExtended, C::ImageMSArray, C::MinLod, C::SparseResidency,
    C::StorageImageReadWithoutFormat, C::StorageImageWriteWithoutFormat,
    C::Groups, C::GroupNonUniform, C::GroupNonUniformVote, C::GroupNonUniformArithmetic, C::GroupNonUniformBallot,
    C::GroupNonUniformShuffle, C::GroupNonUniformShuffleRelative, C::GroupNonUniformClustered, C::GroupNonUniformQuad,
    C::GroupNonUniformPartitionedEXT, C::GroupNonUniformRotateKHR, C::QuadControlKHR,
    C::DerivativeControl, C::ComputeDerivativeGroupLinearKHR, C::ComputeDerivativeGroupQuadsKHR,
    C::InterpolationFunction, C::DemoteToHelperInvocation, C::DrawParameters, C::ShaderClockKHR,
    C::FragmentShaderPixelInterlockEXT, C::FragmentShaderSampleInterlockEXT, C::FragmentShaderShadingRateInterlockEXT,
    C::RayQueryKHR, C::RayTracingKHR, C::RayTraversalPrimitiveCullingKHR, C::Geometry, C::Linkage,
];

/// The extensions of those that later joined the core, with the version in which they did.
const PROMOTED: [(&str, Version); 9] = [
    ("SPV_KHR_16bit_storage", Version::new(1, 3)),
    ("SPV_KHR_shader_draw_parameters", Version::new(1, 3)),
    ("SPV_KHR_8bit_storage", Version::new(1, 5)),
    ("SPV_EXT_descriptor_indexing", Version::new(1, 5)),
    ("SPV_EXT_physical_storage_buffer", Version::new(1, 5)),
    ("SPV_KHR_physical_storage_buffer", Version::new(1, 5)),
    ("SPV_KHR_vulkan_memory_model", Version::new(1, 5)),
    ("SPV_EXT_demote_to_helper_invocation", Version::new(1, 6)),
    ("SPV_KHR_integer_dot_product", Version::new(1, 6)),
];

pub fn trim_capabilities(words: &[u32]) -> Result<Vec<u32>> {
    let declared: Vec<u32> = declarations(words).filter_map(capability).collect();
    if declared.contains(&C::Linkage) && is_library(words) {
        return Ok(words.to_vec());
    }
    let needs = Needs::of(words)?;
    let needed = needs.capabilities(&with_implied(&declared));
    let stays = |capability: &u32| needed.contains(capability) || !TRIMMABLE.contains(capability);
    let mut kept: Vec<u32> = declared.iter().copied().filter(stays).collect();
    // A needed capability that was only implied by a removed one must now be declared.
    let mut enabled = with_implied(&kept);
    for capability in with_implied(&declared).into_iter().filter(stays) {
        if !enabled.contains(&capability) {
            kept.push(capability);
            enabled.extend(with_implied(&[capability]));
        }
    }

    let enabled: Vec<Feature> = enabled.into_iter().map(Feature::capability).collect();
    let mut idle: FxHashSet<&str> = TRIMMABLE.iter().flat_map(|&each| Feature::capability(each).extensions()).collect();
    for extension in needed_extensions(words, needs.features.iter().chain(&enabled)) {
        idle.remove(extension);
    }
    for (_, set) in declarations(words).filter_map(Instruction::import) {
        idle.remove(set.as_str());
    }
    idle.extend(PROMOTED.iter().filter(|&&(_, core)| version(words) >= core).map(|&(extension, _)| extension));
    // A capability that is newer than the grammar may depend on any extension.
    if !enabled.iter().all(|feature| feature.is_known()) {
        idle.clear();
    }

    let mut out = Output::like(words);
    for capability in kept {
        out.push(Op::Capability, &[capability]);
    }
    let is_idle = |inst: Instruction| inst.op == Op::Extension && idle.contains(decode_string(inst.operands).as_str());
    for inst in instructions(words).filter(|&inst| inst.op != Op::Capability && !is_idle(inst)) {
        out.copy(inst);
    }
    Ok(out.0)
}

/// Any one of a feature's extensions is enough, so none is added if one is declared and already needed.
fn needed_extensions<'a>(words: &[u32], features: impl Iterator<Item = &'a Feature>) -> Vec<&'static str> {
    let declared: FxHashSet<String> =
        declarations(words).filter(|inst| inst.op == Op::Extension).map(|inst| decode_string(inst.operands)).collect();
    let choices = features.map(|feature| feature.extensions().filter(|&name| declared.contains(name)).collect());
    let (certain, open): (Vec<Vec<&str>>, Vec<Vec<&str>>) = choices.partition(|names: &Vec<&str>| names.len() == 1);
    let certain = certain.concat();
    let unmet = open.iter().filter(|names| !names.iter().any(|name| certain.contains(name)));
    unmet.flatten().chain(&certain).copied().collect()
}

/// Whether a module imports or exports anything, so that what it needs depends on what it is linked with.
fn is_library(words: &[u32]) -> bool {
    let links =
        |inst: Instruction| matches!((inst.op, inst.operands), (Op::Decorate, [_, Decoration::LinkageAttributes, ..]));
    declarations(words).any(links) || !declarations(words).any(|inst| inst.op == Op::EntryPoint)
}

fn capability(inst: Instruction) -> Option<u32> {
    if inst.op == Op::Capability { inst.operands.first().copied() } else { None }
}

/// These capabilities, and then those that they imply, each once.
fn with_implied(capabilities: &[u32]) -> Vec<u32> {
    let mut seen = FxHashSet::default();
    let mut all: Vec<u32> = capabilities.iter().copied().filter(|&each| seen.insert(each)).collect();
    let mut next = 0;
    while let Some(&capability) = all.get(next) {
        all.extend(Feature::capability(capability).capabilities().filter(|&each| seen.insert(each)));
        next += 1;
    }
    all
}
