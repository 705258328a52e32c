//! Which device is opened.

use planish_gpu::prelude::*;
use planish_gpu::{Choice, DeviceKind, Error, Features, Language, Pick};

use crate::devices;

#[test]
fn the_devices_for_tests_are_three_different_ways() {
    let ways: Vec<_> = devices().iter().map(|device| (device.info().kind, device.info().language)).collect();
    let (spirv, wgsl) = (Language::SpirV, Language::Wgsl);
    assert_eq!(ways, [(DeviceKind::Interpreter, spirv), (DeviceKind::Cpu, spirv), (DeviceKind::Cpu, wgsl)]);
}

#[test]
fn each_listed_device_opens_by_its_number_and_its_name() {
    let list = Device::list();
    assert!(list.is_sorted_by_key(|info| info.kind) && list.last().unwrap().kind == DeviceKind::Interpreter);
    for (index, info) in list.iter().enumerate() {
        assert_eq!(Device::named(&index.to_string()).unwrap().to_string(), info.to_string());
        assert_eq!(Device::named(&info.name.to_uppercase()).unwrap().info().name, info.name);
    }
    assert!(matches!(Device::named(&list.len().to_string()), Err(Error::NoDevice { .. })));
}

#[test]
fn choices_are_parsed() {
    let parse = |text: &str| text.parse::<Choice>();
    assert_eq!(parse("").unwrap(), Choice::default());
    assert_eq!(parse("4090").unwrap().pick, Pick::Name("4090".into()));
    let without = Features::F16 | Features::SUBGROUPS;
    assert_eq!(parse(" GPU, wgsl,no-f16,No-Subgroups").unwrap(), Choice { pick: Pick::AnyGpu, wgsl: true, without });
    assert!(parse("cpu,no-f8").unwrap_err().to_string().contains("no option `no-f8`"));
}

#[test]
fn a_feature_that_is_left_out_is_missed_at_the_launch() {
    let root = kernel("root", |x: InOut<f64>| x.set(0, x.at(0) + x.at(0))).unwrap();
    for device in ["lavapipe,no-f64", "interpreter,no-f64"].map(|name| Device::named(name).unwrap()) {
        let error = root.run(&device, &mut device.zeros(1).unwrap()).unwrap_err();
        assert!(matches!(&error, Error::Mistake(mistake) if mistake.site.file() == file!()), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn with_no_driver_the_best_is_the_interpreter() {
    let setting = "unset PLANISH_DEVICE; export VK_ICD_FILENAMES=absent VK_DRIVER_FILES=absent WGPU_BACKEND=vulkan";
    if crate::is_child("choosing::with_no_driver_the_best_is_the_interpreter", setting) {
        assert_eq!(Device::best().unwrap().info().kind, DeviceKind::Interpreter);
        assert!(matches!(Device::named("lavapipe"), Err(Error::NoDevice { .. })));
    }
}

#[cfg(unix)]
#[test]
fn a_variable_overrides_the_best() {
    if crate::is_child("choosing::a_variable_overrides_the_best", "export PLANISH_DEVICE=cpu,wgsl") {
        assert_eq!(Device::best().unwrap().info().language, Language::Wgsl);
    }
}
