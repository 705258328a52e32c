//! Compiles a prepared module, and runs it once.

use planish::interp::{Program, Resources};
use planish::shader::{Shader, Text, WgslOptions};
use planish_gpu::{Error, Language, WgpuContext, wgpu};

use super::prepare::{Dispatch, Prepared, prepare};
use super::resources::Resource;

/// Leaves what the shader wrote in `resources`.
///
/// # Safety
/// The module's structure and types are checked, but not all of Vulkan's rules, and no index. It must be
/// valid, and stay within its arrays. A driver may do anything with one that does not.
#[expect(unsafe_code)]
pub unsafe fn run(
    context: &WgpuContext,
    language: Language,
    dispatch: &Dispatch<'_>,
    resources: &mut Resources,
) -> Result<(), Error> {
    let refused = |cause| context.refused(cause);
    let Prepared { words, program, bindings } = prepare(dispatch, context).map_err(refused)?;
    let push_constants = push_constants(&program, resources, context).map_err(refused)?;
    let mut bound = Vec::new();
    for views in &bindings {
        bound.push(Resource::upload(context, &program, views, resources)?);
    }
    let module = match language {
        // SAFETY: the caller's. `prepare` has checked the module against the device.
        Language::SpirV => unsafe { context.pass_through(dispatch.entry_point, &words, dispatch.entry_point)? },
        Language::Wgsl => compile_as_wgsl(context, words)?,
    };
    let commands = context.guard(|| encode(context, &module, &bound, &push_constants, dispatch.groups))?;
    context.guard(|| context.queue.submit([commands]))?;
    context.wait()?;
    for resource in &bound {
        resource.download(context, resources)?;
    }
    Ok(())
}

fn compile_as_wgsl(context: &WgpuContext, words: Vec<u32>) -> Result<wgpu::ShaderModule, Error> {
    let mut options = planish::Options::default();
    options.preserve_bindings = true;
    let mut style = WgslOptions::default();
    style.for_wgpu = true;
    let shader = Shader::from_spirv(words).with_wgsl_options(style);
    let text = shader.optimize_to_text(Text::Wgsl, &options, &mut |_| {}).map_err(|error| context.refused(error))?;
    let source = wgpu::ShaderSource::Wgsl(text.code.into());
    context.guard(|| context.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }))
}

/// The bytes of the push constants that the shader declares, in whole words.
fn push_constants(program: &Program, resources: &Resources, context: &WgpuContext) -> Result<Vec<u8>, String> {
    let (interface, max) = (program.interface(), context.limits.max_immediate_size);
    let size = interface.push_constants.map_or(0, |ty| interface.types.size(ty));
    if size > max.into() {
        return Err(format!("the push constants take {size} bytes, and the device has {max}"));
    }
    let (size, given) = (size as usize, &resources.push_constants);
    let too_few = || format!("the push constants take {size} bytes, and {} were given", given.len());
    let mut bytes = given.get(..size).ok_or_else(too_few)?.to_vec();
    // WGSL counts the padding at the end of a struct.
    bytes.resize(size.next_multiple_of(16).min(max as usize), 0);
    Ok(bytes)
}

fn encode(
    context: &WgpuContext,
    module: &wgpu::ShaderModule,
    bound: &[Resource],
    push_constants: &[u8],
    [x, y, z]: [u32; 3],
) -> wgpu::CommandBuffer {
    let device = &context.device;
    let (label, visibility) = (None, wgpu::ShaderStages::COMPUTE);
    let slots = (0..).zip(bound).map(|(binding, it)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty: it.ty,
        count: None,
    });
    let layout =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &Vec::from_iter(slots) });
    let entries = (0..).zip(bound).map(|(binding, it)| wgpu::BindGroupEntry { binding, resource: it.binding() });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label,
        layout: &layout,
        entries: &Vec::from_iter(entries),
    });
    let immediate_size = push_constants.len() as u32;
    let whole = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&layout)], immediate_size };
    let pipeline = context.create_pipeline(&whole, module, true);

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    if !push_constants.is_empty() {
        pass.set_immediates(0, push_constants);
    }
    pass.dispatch_workgroups(x, y, z);
    drop(pass);
    for resource in bound {
        resource.copy_out(&mut encoder);
    }
    encoder.finish()
}
