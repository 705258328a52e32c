//! Devices and buffers, on the interpreter and on lavapipe through SPIR-V and WGSL.

mod buffers;
mod choosing;
mod failures;
mod interop;
mod interpreter;
mod launches;

use std::sync::LazyLock;

use planish_gpu::prelude::*;
use planish_gpu::wgpu;

/// The three ways to run a kernel without a GPU, opened once for all the tests.
fn devices() -> &'static [Device] {
    static DEVICES: LazyLock<[Device; 3]> = LazyLock::new(|| {
        ["interpreter", "lavapipe", "lavapipe,wgsl"]
            .map(|name| Device::named(name).expect("the tests need Mesa's lavapipe"))
    });
    &*DEVICES
}

/// A lavapipe that no other test uses.
fn lavapipe() -> Device {
    Device::named("lavapipe").expect("the tests need Mesa's lavapipe")
}

/// A caller's own device on lavapipe.
fn open_wgpu(required_features: wgpu::Features, required_limits: wgpu::Limits) -> (wgpu::Device, wgpu::Queue) {
    static ADAPTER: LazyLock<wgpu::Adapter> = LazyLock::new(|| {
        let adapters = pollster::block_on(wgpu::Instance::default().enumerate_adapters(wgpu::Backends::VULKAN));
        adapters
            .into_iter()
            .find(|adapter| adapter.get_info().name.contains("llvmpipe"))
            .expect("the tests need lavapipe")
    });
    let descriptor = wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
    pollster::block_on(ADAPTER.request_device(&descriptor)).unwrap()
}

/// `y = a * x + y`, which wraps.
fn axpy() -> Kernel<(Val<u32>, In<u32>, InOut<u32>)> {
    kernel("axpy", |a: Val<u32>, x: In<u32>, y: InOut<u32>| for_each(y.len(), |i| y.set(i, a * x.at(i) + y.at(i))))
        .unwrap()
}

/// `x[0] = x[0] * 3 + a`, so that the result shows the order of launches.
fn step() -> Kernel<(Val<u32>, InOut<u32>)> {
    kernel("step", |a: Val<u32>, x: InOut<u32>| x.set(0, x.at(0) * 3 + a)).unwrap()
}

fn stepped(steps: impl IntoIterator<Item = u32>) -> u32 {
    steps.into_iter().fold(0, |x, a| x.wrapping_mul(3).wrapping_add(a))
}

/// Runs one test of this binary in a new process, after a line of the shell, and gives whether this is that process.
#[cfg(unix)]
fn is_child(test: &str, setting: &str) -> bool {
    const MARK: &str = "PLANISH_TEST_CHILD";
    if std::env::var_os(MARK).is_some() {
        return true;
    }
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &format!("{setting}; exec \"$0\" --exact {test}")]).arg(std::env::current_exe().unwrap());
    // The child shares our standard error, so that a skip shows.
    let output = shell.env(MARK, "1").stderr(std::process::Stdio::inherit()).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && text.contains(" 1 passed"), "{text}");
    false
}
