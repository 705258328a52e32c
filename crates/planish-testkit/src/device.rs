//! Running compute shaders on lavapipe, Mesa's Vulkan driver for the CPU.

// Vulkan is a C interface, so every call is unsafe.
#![allow(unsafe_code)]

use anyhow::{Context, Result, ensure};
use ash::vk;

use crate::tools::INSTALL_ADVICE;

/// Every shader has set 0 to use: storage buffers at bindings 0 to 3, and a uniform buffer at 4.
pub const BINDINGS: usize = 5;
const UNIFORM_BINDING: usize = 4;
pub const BUFFER_WORDS: usize = 4096;
pub const PUSH_CONSTANT_WORDS: usize = 16;
const BUFFER_BYTES: u64 = BUFFER_WORDS as u64 * 4;
const TIME_LIMIT_NANOSECONDS: u64 = 60_000_000_000;

/// Everything that a shader can read or write.
#[derive(Clone, PartialEq, Eq)]
pub struct Memory {
    /// [`BUFFER_WORDS`] words for each of the [`BINDINGS`], one after another.
    pub buffers: Vec<u32>,
    pub push_constants: [u32; PUSH_CONSTANT_WORDS],
}

/// Lavapipe with every feature enabled, and the resources for one dispatch at a time.
pub struct Device {
    instance: ash::Instance,
    device: ash::Device,
    queue: vk::Queue,
    memory: vk::DeviceMemory,
    buffer: vk::Buffer,
    set_layout: vk::DescriptorSetLayout,
    pipeline_layout: vk::PipelineLayout,
    descriptor_pool: vk::DescriptorPool,
    set: vk::DescriptorSet,
    command_pool: vk::CommandPool,
    commands: vk::CommandBuffer,
    fence: vk::Fence,
    subgroup_size: u32,
    /// Keeps the loader's code mapped.
    _entry: ash::Entry,
}

impl Device {
    pub fn open() -> Result<Device> {
        // SAFETY: each call gets handles that were made just before it, and structures that outlive it.
        unsafe {
            let entry = ash::Entry::load().with_context(|| format!("no Vulkan loader: {INSTALL_ADVICE}"))?;
            let (instance, physical) =
                find_lavapipe(&entry).with_context(|| format!("no lavapipe: {INSTALL_ADVICE}"))?;
            let device = create_device(&instance, physical)?;

            let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::UNIFORM_BUFFER;
            let info = vk::BufferCreateInfo::default().size(BINDINGS as u64 * BUFFER_BYTES).usage(usage);
            let buffer = device.create_buffer(&info, None)?;
            // Lavapipe's one memory type is visible to the host and coherent.
            let size = device.get_buffer_memory_requirements(buffer).size;
            let memory = device.allocate_memory(&vk::MemoryAllocateInfo::default().allocation_size(size), None)?;
            device.bind_buffer_memory(buffer, memory, 0)?;

            let bindings: [_; BINDINGS] = std::array::from_fn(describe_binding);
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layouts = [device.create_descriptor_set_layout(&info, None)?];
            let push = vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::COMPUTE);
            let push = [push.size(PUSH_CONSTANT_WORDS as u32 * 4)];
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts).push_constant_ranges(&push);
            let pipeline_layout = device.create_pipeline_layout(&info, None)?;

            let sizes =
                bindings.map(|binding| vk::DescriptorPoolSize { ty: binding.descriptor_type, descriptor_count: 1 });
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let descriptor_pool = device.create_descriptor_pool(&info, None)?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(descriptor_pool);
            let set = device.allocate_descriptor_sets(&info.set_layouts(&set_layouts))?[0];
            for vk::DescriptorSetLayoutBinding { binding, descriptor_type, .. } in bindings {
                let range = [vk::DescriptorBufferInfo {
                    buffer,
                    offset: u64::from(binding) * BUFFER_BYTES,
                    range: BUFFER_BYTES,
                }];
                let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(binding);
                device.update_descriptor_sets(&[write.descriptor_type(descriptor_type).buffer_info(&range)], &[]);
            }

            let command_pool = device.create_command_pool(&vk::CommandPoolCreateInfo::default(), None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(command_pool).command_buffer_count(1);
            Ok(Device {
                commands: device.allocate_command_buffers(&info)?[0],
                fence: device.create_fence(&vk::FenceCreateInfo::default(), None)?,
                queue: device.get_device_queue(0, 0),
                set_layout: set_layouts[0],
                subgroup_size: subgroup_size(&instance, physical),
                _entry: entry,
                instance,
                device,
                memory,
                buffer,
                pipeline_layout,
                descriptor_pool,
                set,
                command_pool,
            })
        }
    }

    /// It depends on the width of the CPU's vectors.
    pub fn subgroup_size(&self) -> u32 {
        self.subgroup_size
    }

    /// Runs one workgroup of the entry point `main` on each input, and gives the memory that it leaves.
    /// `constants[id]` is the value of that specialisation constant.
    ///
    /// The module must have passed [`validate`](crate::validate): a driver may crash on anything else.
    pub fn run(&mut self, module: &[u32], constants: &[u32], inputs: &[Memory]) -> Result<Vec<Memory>> {
        let entry = |id| vk::SpecializationMapEntry { constant_id: id, offset: id * 4, size: 4 };
        let entries: Vec<_> = (0..constants.len() as u32).map(entry).collect();
        let values = native_bytes(constants);
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&values);
        // SAFETY: the handles are this device's, and the pipeline is destroyed only once its work is done.
        unsafe {
            let shader = self.device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(module), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(vk::ShaderStageFlags::COMPUTE);
            let stage = stage.module(shader).name(c"main").specialization_info(&specialization);
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.pipeline_layout);
            let pipelines = self.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            self.device.destroy_shader_module(shader, None);
            let pipeline = pipelines.map_err(|(_, error)| error).context("lavapipe cannot compile the module")?[0];
            let outputs = inputs.iter().map(|input| self.dispatch(pipeline, input)).collect::<Result<_>>()?;
            self.device.destroy_pipeline(pipeline, None);
            Ok(outputs)
        }
    }

    fn dispatch(&mut self, pipeline: vk::Pipeline, input: &Memory) -> Result<Memory> {
        ensure!(input.buffers.len() == BINDINGS * BUFFER_WORDS, "the input does not fill the buffers exactly");
        let Device { ref device, commands, pipeline_layout: layout, .. } = *self;
        let compute = vk::PipelineBindPoint::COMPUTE;
        let stage = vk::ShaderStageFlags::COMPUTE;
        // SAFETY: the mapping is as long as the input, and the host uses it only while the queue is idle.
        unsafe {
            let mapped = device.map_memory(self.memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?.cast::<u32>();
            mapped.copy_from_nonoverlapping(input.buffers.as_ptr(), input.buffers.len());

            device.reset_command_pool(self.command_pool, vk::CommandPoolResetFlags::empty())?;
            device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
            device.cmd_bind_pipeline(commands, compute, pipeline);
            device.cmd_bind_descriptor_sets(commands, compute, layout, 0, &[self.set], &[]);
            device.cmd_push_constants(commands, layout, stage, 0, &native_bytes(&input.push_constants));
            device.cmd_dispatch(commands, 1, 1, 1);
            let to_host = vk::MemoryBarrier::default().src_access_mask(vk::AccessFlags::SHADER_WRITE);
            let to_host = [to_host.dst_access_mask(vk::AccessFlags::HOST_READ)];
            let from = vk::PipelineStageFlags::COMPUTE_SHADER;
            let to = vk::PipelineStageFlags::HOST;
            device.cmd_pipeline_barrier(commands, from, to, vk::DependencyFlags::empty(), &to_host, &[], &[]);
            device.end_command_buffer(commands)?;

            device.queue_submit(self.queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], self.fence)?;
            device.wait_for_fences(&[self.fence], true, TIME_LIMIT_NANOSECONDS).context("the shader did not finish")?;
            device.reset_fences(&[self.fence])?;

            let buffers = std::slice::from_raw_parts(mapped, input.buffers.len()).to_vec();
            device.unmap_memory(self.memory);
            Ok(Memory { buffers, ..*input })
        }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: every dispatch has been waited for, and each object goes before the one that owns it.
        unsafe {
            self.device.destroy_fence(self.fence, None);
            self.device.destroy_command_pool(self.command_pool, None);
            self.device.destroy_descriptor_pool(self.descriptor_pool, None);
            self.device.destroy_pipeline_layout(self.pipeline_layout, None);
            self.device.destroy_descriptor_set_layout(self.set_layout, None);
            self.device.destroy_buffer(self.buffer, None);
            self.device.free_memory(self.memory, None);
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}

fn find_lavapipe(entry: &ash::Entry) -> Result<(ash::Instance, vk::PhysicalDevice)> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
    // SAFETY: the structures outlive the calls, and the physical devices are this instance's.
    unsafe {
        let instance =
            entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
        let is_lavapipe = |&physical: &vk::PhysicalDevice| {
            let properties = instance.get_physical_device_properties(physical);
            properties.vendor_id == vk::VendorId::MESA.as_raw() as u32 && properties.api_version >= vk::API_VERSION_1_3
        };
        let physical = instance.enumerate_physical_devices()?.into_iter().find(is_lavapipe);
        Ok((instance, physical.context("no device is Mesa's software one with Vulkan 1.3")?))
    }
}

/// # Safety
/// `physical` belongs to `instance`.
unsafe fn create_device(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Result<ash::Device> {
    let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
    let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
    let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
    let mut features =
        vk::PhysicalDeviceFeatures2::default().push_next(&mut v11).push_next(&mut v12).push_next(&mut v13);
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    // SAFETY: the structures outlive the calls, and the features asked for are those just reported.
    unsafe {
        instance.get_physical_device_features2(physical, &mut features);
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
        Ok(instance.create_device(physical, &info, None)?)
    }
}

/// # Safety
/// `physical` belongs to `instance`.
unsafe fn subgroup_size(instance: &ash::Instance, physical: vk::PhysicalDevice) -> u32 {
    let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups);
    // SAFETY: the structures outlive the call.
    unsafe { instance.get_physical_device_properties2(physical, &mut properties) };
    subgroups.subgroup_size
}

fn describe_binding(binding: usize) -> vk::DescriptorSetLayoutBinding<'static> {
    let is_uniform = binding == UNIFORM_BINDING;
    vk::DescriptorSetLayoutBinding::default()
        .binding(binding as u32)
        .descriptor_type(if is_uniform {
            vk::DescriptorType::UNIFORM_BUFFER
        } else {
            vk::DescriptorType::STORAGE_BUFFER
        })
        .descriptor_count(1)
        .stage_flags(vk::ShaderStageFlags::COMPUTE)
}

fn native_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_ne_bytes()).collect()
}
