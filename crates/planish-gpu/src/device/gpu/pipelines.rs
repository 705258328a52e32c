//! Kernels compiled for a device, and the bind groups that give them their buffers.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wgpu::{BufferBindingType, BufferSize};

use super::Memory;
use super::batch::{ARGUMENT_BYTES, Batch};
use super::context::WgpuContext;
use super::pool::Block;
use crate::Error;
use crate::device::{Language, Launch};
use crate::program::{Arguments, Program, Watch};

/// Once there are so many bind groups, all are dropped, and those in use are made again.
const MAX_GROUPS: usize = 4096;
const ENTRY_POINT: &str = "main";

pub struct Pipeline {
    pub raw: wgpu::ComputePipeline,
    /// The id of its kernel.
    pub kernel: u64,
    /// The size of the arguments' binding, if they are in a uniform buffer.
    pub uniform_size: Option<BufferSize>,
    /// The buffer to which it reports a loop that was cut short, if it is watched.
    pub status: Option<wgpu::Buffer>,
    layout: wgpu::BindGroupLayout,
    owner: Weak<Program>,
}

impl Pipeline {
    pub fn new(
        context: &WgpuContext,
        &Launch { program, info, .. }: &Launch<'_>,
        watch: Option<(u32, &wgpu::Buffer)>,
    ) -> Result<Pipeline, Error> {
        program.check(&info.name, &info.capabilities)?;
        let device = &context.device;
        let limits = &context.limits;
        let bytes = 4 * program.argument_words as u64;
        let has_push_constants = device.features().contains(wgpu::Features::IMMEDIATES);
        // A struct in a uniform buffer is padded to 16 bytes.
        let (arguments, immediate_size, uniform_size) = match bytes.next_multiple_of(16) {
            size if has_push_constants && size <= limits.max_immediate_size.into() => {
                (Arguments::PushConstants, size as u32, None)
            }
            size if size <= limits.max_uniform_buffer_binding_size.min(ARGUMENT_BYTES) => {
                (Arguments::UniformBuffer, 0, BufferSize::new(size))
            }
            _ => return Err(context.refused(format_args!("kernel `{}` has {bytes} bytes of arguments", program.name))),
        };

        let storage = program.buffers.iter().map(|slot| BufferBindingType::Storage { read_only: !slot.writable });
        let types = storage.chain(uniform_size.map(|_| BufferBindingType::Uniform));
        // Bindings must have no gaps: wgpu closes any, and SPIR-V that is passed through is not renumbered to match.
        let binding = types.clone().count() as u32;
        let (watch, status) = watch.map(|(mark, status)| (Watch { binding, mark }, status.clone())).unzip();
        let status_type = status.as_ref().map(|_| BufferBindingType::Storage { read_only: false });
        let entries: Vec<_> =
            (0..).zip(types.chain(status_type)).map(|(binding, ty)| layout_entry(binding, ty)).collect();
        let label = Some(program.name.as_str());
        let module = compile(context, program, info.language, arguments, watch)?;
        context.guard(|| {
            let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
            let whole = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size };
            // A kernel clears its own workgroup memory.
            let raw = context.create_pipeline(&whole, &module, false);
            Pipeline { raw, kernel: program.id, uniform_size, status, layout, owner: Arc::downgrade(program) }
        })
    }

    fn group(&self, context: &WgpuContext, batch: &mut Batch, buffers: &[&Memory]) -> Result<wgpu::BindGroup, Error> {
        let mut bound: Vec<_> =
            buffers.iter().map(|memory| (memory.buffer(), BufferSize::new(memory.block().size))).collect();
        if self.uniform_size.is_some() {
            bound.push((batch.argument_buffer(context)?, self.uniform_size));
        }
        if let Some(status) = &self.status {
            bound.push((status, None));
        }
        let entry = |(binding, (buffer, size))| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size }),
        };
        let entries: Vec<_> = (0..).zip(bound).map(entry).collect();
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries: &entries };
        context.guard(|| context.device.create_bind_group(&descriptor))
    }
}

fn layout_entry(binding: u32, ty: BufferBindingType) -> wgpu::BindGroupLayoutEntry {
    let has_dynamic_offset = ty == BufferBindingType::Uniform;
    let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
    wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
}

#[expect(unsafe_code)]
fn compile(
    context: &WgpuContext,
    program: &Program,
    language: Language,
    arguments: Arguments,
    watch: Option<Watch>,
) -> Result<wgpu::ShaderModule, Error> {
    match language {
        // SAFETY: the builder writes valid SPIR-V that checks every index, and the device has what it needs.
        Language::SpirV => unsafe {
            context.pass_through(&program.name, &program.spirv(arguments, watch)?, ENTRY_POINT)
        },
        Language::Wgsl => {
            let source = wgpu::ShaderSource::Wgsl(program.wgsl(arguments, watch)?.into());
            let descriptor = wgpu::ShaderModuleDescriptor { label: Some(&program.name), source };
            // The compilers of Metal and Direct3D take every loop to end, and may drop checks on that ground.
            let force_loop_bounding = context.device.adapter_info().backend != wgpu::Backend::Vulkan;
            let checks = wgpu::ShaderRuntimeChecks { bounds_checks: false, force_loop_bounding, ..Default::default() };
            // SAFETY: the source checks every index itself, and loops are bounded where they must be.
            context.guard(|| unsafe { context.device.create_shader_module_trusted(descriptor, checks) })
        }
    }
}

/// The id of a kernel, and those of its blocks.
type GroupKey = (u64, SmallVec<[u64; 8]>);

#[derive(Default)]
pub struct Pipelines {
    by_kernel: FxHashMap<u64, Pipeline>,
    /// A bind group keeps its buffers alive, so it goes when one of them is freed.
    groups: FxHashMap<GroupKey, wgpu::BindGroup>,
}

impl Pipelines {
    pub fn has(&self, program: &Program) -> bool {
        self.by_kernel.contains_key(&program.id)
    }

    pub fn insert(&mut self, program: &Program, pipeline: Pipeline) {
        // This costs little beside compiling a kernel.
        self.forget_dropped_kernels();
        // Another thread may have been quicker.
        self.by_kernel.entry(program.id).or_insert(pipeline);
    }

    /// The pipeline of a kernel that has been inserted, and a bind group for it.
    pub fn bind(
        &mut self,
        context: &WgpuContext,
        batch: &mut Batch,
        program: &Program,
        buffers: &[&Memory],
    ) -> Result<(&Pipeline, &wgpu::BindGroup), Error> {
        if self.groups.len() >= MAX_GROUPS {
            self.groups.clear();
        }
        let pipeline = &self.by_kernel[&program.id];
        let group = match self.groups.entry((program.id, buffers.iter().map(|memory| memory.block().id).collect())) {
            Entry::Occupied(found) => found.into_mut(),
            Entry::Vacant(place) => place.insert(pipeline.group(context, batch, buffers)?),
        };
        Ok((pipeline, group))
    }

    pub fn forget_buffer(&mut self, block: &Block) {
        self.groups.retain(|(_, blocks), _| !blocks.contains(&block.id));
    }

    fn forget_dropped_kernels(&mut self) {
        self.by_kernel.retain(|_, pipeline| pipeline.owner.strong_count() > 0);
        self.groups.retain(|(kernel, _), _| self.by_kernel.contains_key(kernel));
    }

    /// Keeps only the pipelines of live kernels.
    pub fn trim(&mut self) {
        self.groups.clear();
        self.forget_dropped_kernels();
    }
}
