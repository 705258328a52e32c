//! Optimises a WGSL shader for one value of its override, and gives wgpu the module with no text between.

use std::borrow::Cow;
use std::error::Error;

use planish::shader::{Language, Shader};
use planish::{Options, Spec};
use wgpu::util::DeviceExt;

fn main() -> Result<(), Box<dyn Error>> {
    let mut options = Options::default();
    options.specs.push(Spec::new("exponent", 3));
    let shader = Shader::parse(include_str!("power.wgsl"), Language::Wgsl, "power.wgsl")?;
    let optimized = shader.optimize_to_naga(&options, &mut |_| {})?;
    for notice in &optimized.notices {
        eprintln!("{notice}");
    }

    let cubes = run(wgpu::ShaderSource::Naga(Cow::Owned(optimized.code)), [1, 2, 3, 4, 5, 6, 7, 8])?;
    println!("{cubes:?}");
    assert_eq!(cubes, [1, 8, 27, 64, 125, 216, 343, 512]);
    Ok(())
}

/// Runs one workgroup on a buffer of numbers.
fn run(source: wgpu::ShaderSource, numbers: [u32; 8]) -> Result<Vec<u32>, Box<dyn Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: Some("main"),
        compilation_options: Default::default(),
        cache: None,
    });
    let contents = numbers.map(u32::to_le_bytes).concat();
    let buffer = |usage| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents: &contents, usage })
    };
    let storage = buffer(wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
    let readback = buffer(wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: storage.as_entire_binding() }],
    });

    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass.dispatch_workgroups(1, 1, 1);
    drop(pass);
    encoder.copy_buffer_to_buffer(&storage, 0, &readback, 0, None);
    queue.submit([encoder.finish()]);

    readback.map_async(wgpu::MapMode::Read, .., |outcome| outcome.expect("the buffer cannot be read"));
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let bytes = readback.get_mapped_range(..)?;
    Ok(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}
