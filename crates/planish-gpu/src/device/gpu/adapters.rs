//! Finding the machine's adapters, and opening them.

use std::sync::LazyLock;

use wgpu::Features as Wgpu;

use super::Gpu;
use crate::device::{Choice, DeviceKind, Info, Language};
use crate::{Capabilities, Error, Features};

/// Each feature that a kernel may need, with wgpu's name for it.
const KERNEL_FEATURES: [(Features, Wgpu); 4] = [
    (Features::F16, Wgpu::SHADER_F16),
    (Features::F64, Wgpu::SHADER_F64),
    (Features::INT64, Wgpu::SHADER_INT64),
    (Features::SUBGROUPS, Wgpu::SUBGROUP),
];

pub const WANTED_FEATURES: Wgpu = Wgpu::PASSTHROUGH_SHADERS
    .union(Wgpu::IMMEDIATES)
    .union(Wgpu::TIMESTAMP_QUERY)
    .union(Wgpu::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
    .union(Wgpu::SHADER_F16)
    .union(Wgpu::SHADER_F64)
    .union(Wgpu::SHADER_I16)
    .union(Wgpu::SHADER_INT64)
    .union(Wgpu::SHADER_INT64_ATOMIC_MIN_MAX)
    .union(Wgpu::SHADER_INT64_ATOMIC_ALL_OPS)
    .union(Wgpu::SHADER_FLOAT32_ATOMIC)
    .union(Wgpu::SUBGROUP)
    .union(Wgpu::SUBGROUP_BARRIER);

pub struct Adapter(wgpu::Adapter);

/// Best first. They are looked for once, since loading drivers is slow and some crash when they are unloaded.
pub fn adapters() -> &'static [Adapter] {
    static ADAPTERS: LazyLock<Vec<Adapter>> = LazyLock::new(|| {
        // wgpu panics on a platform for which it has no backend.
        if wgpu::Instance::enabled_backend_features().is_empty() {
            return Vec::new();
        }
        // By default a debug build would load validation layers. wgpu's own variables can still ask for them.
        let flags = wgpu::InstanceFlags::empty();
        let rest = wgpu::InstanceDescriptor::new_without_display_handle();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { flags, ..rest }.with_env());
        let mut found = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        found.retain(|found| found.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS));
        found.sort_by_cached_key(|adapter| rank(&adapter.get_info()));
        found.into_iter().map(Adapter).collect()
    });
    &ADAPTERS
}

/// Lower is better. Within a kind of device Vulkan comes first, since it takes our SPIR-V as it is.
fn rank(adapter: &wgpu::AdapterInfo) -> (DeviceKind, bool) {
    (kind(adapter), adapter.backend != wgpu::Backend::Vulkan)
}

fn kind(adapter: &wgpu::AdapterInfo) -> DeviceKind {
    match adapter.device_type {
        wgpu::DeviceType::DiscreteGpu => DeviceKind::Gpu,
        wgpu::DeviceType::IntegratedGpu => DeviceKind::IntegratedGpu,
        wgpu::DeviceType::VirtualGpu | wgpu::DeviceType::Other => DeviceKind::Other,
        wgpu::DeviceType::Cpu => DeviceKind::Cpu,
    }
}

pub fn describe(adapter: &wgpu::AdapterInfo, features: Wgpu, limits: &wgpu::Limits) -> Info {
    let takes_spirv = adapter.backend == wgpu::Backend::Vulkan && features.contains(Wgpu::PASSTHROUGH_SHADERS);
    Info {
        name: adapter.name.clone(),
        kind: kind(adapter),
        driver: format!("{} {}", adapter.driver, adapter.driver_info).trim().into(),
        api: Some(adapter.backend),
        language: if takes_spirv { Language::SpirV } else { Language::Wgsl },
        capabilities: Capabilities {
            features: KERNEL_FEATURES.iter().filter(|pair| features.contains(pair.1)).map(|pair| pair.0).collect(),
            workgroup_size: limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x),
            workgroup_bytes: limits.max_compute_workgroup_storage_size,
            buffers: limits.max_storage_buffers_per_shader_stage,
        },
        subgroup_sizes: adapter.subgroup_min_size..=adapter.subgroup_max_size,
        buffer_bytes: limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) & !3,
        has_timestamps: features.contains(Wgpu::TIMESTAMP_QUERY),
    }
}

impl Adapter {
    fn features(&self, choice: &Choice) -> Wgpu {
        let mut wanted = WANTED_FEATURES;
        for (feature, wgpu_feature) in KERNEL_FEATURES {
            if choice.without.contains(feature) {
                wanted.remove(wgpu_feature);
            }
        }
        if choice.wgsl {
            wanted.remove(Wgpu::PASSTHROUGH_SHADERS);
        }
        self.0.features() & wanted
    }

    /// What it would be if it were opened with the choice's options.
    pub fn info(&self, choice: &Choice) -> Info {
        describe(&self.0.get_info(), self.features(choice), &self.0.limits())
    }

    pub fn open(&self, choice: &Choice, info: &Info) -> Result<Gpu, Error> {
        let request = self.0.request_device(&wgpu::DeviceDescriptor {
            label: Some("planish"),
            required_features: self.features(choice),
            required_limits: self.0.limits(),
            ..Default::default()
        });
        let refused =
            |error: wgpu::RequestDeviceError| Error::Refused { device: info.name.clone(), cause: error.to_string() };
        let (device, queue) = pollster::block_on(request).map_err(refused)?;
        Ok(Gpu::new(device, queue, info))
    }
}

#[cfg(test)]
mod tests {
    use wgpu::Backend::{Dx12, Vulkan};
    use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu, VirtualGpu};

    #[test]
    fn any_gpu_ranks_before_a_cpu() {
        let best_first =
            [(DiscreteGpu, Vulkan), (DiscreteGpu, Dx12), (IntegratedGpu, Vulkan), (VirtualGpu, Dx12), (Cpu, Vulkan)];
        let ranks = best_first.map(|(kind, api)| super::rank(&wgpu::AdapterInfo::new(kind, api)));
        assert!(ranks.is_sorted_by(|a, b| a < b));
    }
}
