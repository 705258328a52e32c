//! Runs a compute shader that the builder did not make, on the resources that the interpreter takes.
//!
//! `prepare` makes a module that suits wgpu and the device, or says why there is none. `resources` and `images`
//! carry data to the device and back.

mod images;
mod prepare;
mod resources;

use planish::Spec;
use planish::shader::{Shader, Text, WgslOptions};
use planish_interp::{Checks, Program, Resources};

use super::gpu::{Context, pass_through};
use super::{Device, Language};
use crate::Error;
use prepare::{Prepared, load, prepare};
use resources::Resource;

/// One run of a compute shader, for [`Device::run_spirv`].
#[derive(Clone, Copy, Debug)]
pub struct Dispatch<'a> {
    /// The module, in the host's byte order.
    pub words: &'a [u32],
    pub entry_point: &'a str,
    /// Values for specialisation constants. The others keep their defaults.
    pub specs: &'a [Spec],
    pub groups: [u32; 3],
}

impl Device {
    /// Runs a SPIR-V compute shader once, and leaves what it wrote in `resources`. This is `planish run --device`.
    ///
    /// # Errors
    /// If the module is malformed or needs more than the device has, if the resources do not suit it, or if
    /// memory is exhausted or the device is lost.
    ///
    /// # Safety
    /// The module's structure and types are checked, but not all of Vulkan's rules, and no index. It must be
    /// valid, and stay within its arrays. A driver may do anything with one that does not.
    #[expect(unsafe_code)]
    pub unsafe fn run_spirv(&self, dispatch: &Dispatch<'_>, resources: &mut Resources) -> Result<(), Error> {
        let refused = |cause| Error::Refused { device: self.info().name.clone(), cause };
        let Some(gpu) = self.gpu() else {
            let (_, program) = load(dispatch, *self.info().subgroup_sizes.start()).map_err(refused)?;
            let outcome = program.dispatch(dispatch.groups, resources, &Checks::default());
            return outcome
                .map(drop)
                .map_err(|fault| Error::Fault { kernel: dispatch.entry_point.into(), fault: fault.into() });
        };
        let (context, entry_point) = (&gpu.context, dispatch.entry_point);
        let Prepared { words, program, bindings } = prepare(dispatch, context).map_err(refused)?;
        let push_constants = push_constants(&program, resources, context).map_err(refused)?;
        let bound = bindings.iter().map(|views| Resource::upload(context, &program, views, resources));
        let bound = bound.collect::<Result<Vec<_>, Error>>()?;
        let module = match self.info().language {
            // SAFETY: the caller's. `prepare` has checked the module against the device.
            Language::SpirV => unsafe { pass_through(context, entry_point, &words, entry_point)? },
            Language::Wgsl => {
                let mut options = planish::Options::default();
                options.preserve_bindings = true;
                let mut style = WgslOptions::default();
                style.for_wgpu = true;
                let text = Shader::from_spirv(words).with_wgsl_options(style).optimize_to_text(
                    Text::Wgsl,
                    &options,
                    &mut |_| {},
                );
                let source = wgpu::ShaderSource::Wgsl(text.map_err(|error| context.refused(error))?.code.into());
                context.guard(|| {
                    context.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
                })?
            }
        };
        let commands = context.guard(|| encode(&context.device, &module, &bound, &push_constants, dispatch.groups))?;
        context.guard(|| context.queue.submit([commands]))?;
        context.wait()?;
        bound.iter().try_for_each(|resource| resource.download(context, resources))
    }
}

/// The bytes of the push constants that the shader declares, in whole words.
fn push_constants(program: &Program, resources: &Resources, context: &Context) -> Result<Vec<u8>, String> {
    let (interface, most) = (program.interface(), context.limits.max_immediate_size);
    let size = interface.push_constants.map_or(0, |ty| interface.types.size(ty));
    if size > most.into() {
        return Err(format!("the push constants take {size} bytes, and the device has {most}"));
    }
    let (size, given) = (size as usize, &resources.push_constants);
    let too_few = || format!("the push constants take {size} bytes, and {} were given", given.len());
    let mut bytes = given.get(..size).ok_or_else(too_few)?.to_vec();
    // WGSL counts the padding at the end of a struct.
    bytes.resize(size.next_multiple_of(16).min(most as usize), 0);
    Ok(bytes)
}

fn encode(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    bound: &[Resource],
    push_constants: &[u8],
    [x, y, z]: [u32; 3],
) -> wgpu::CommandBuffer {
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
    let pipeline = super::gpu::create_pipeline(device, &whole, module, true);

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    if !push_constants.is_empty() {
        pass.set_immediates(0, push_constants);
    }
    pass.dispatch_workgroups(x, y, z);
    drop(pass);
    bound.iter().for_each(|resource| resource.copy_out(&mut encoder));
    encoder.finish()
}
