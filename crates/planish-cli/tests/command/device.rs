//! `planish run --device` and `planish devices`

use crate::{Desk, assert_mentions};

/// The run gives what the interpreter gives, through SPIR-V and through WGSL.
#[track_caller]
fn assert_agrees(desk: &Desk, arguments: &str, expected: &str) {
    for device in ["", " --device lavapipe", " --device lavapipe,wgsl", " --device interpreter"] {
        let output = desk.command(&format!("run {arguments}{device}")).assert().success().get_output().stdout.clone();
        assert_eq!(String::from_utf8(output).unwrap(), expected, "with{device}");
    }
}

#[test]
fn bindings_with_gaps_push_constants_and_specialisation_work_as_on_the_interpreter() {
    let desk = Desk::new();
    desk.compile(
        "s.comp",
        "layout(local_size_x_id = 1) in; layout(constant_id = 0) const float SIGN = 1;
        layout(push_constant) uniform Push { float a; }; layout(set = 3, binding = 9) uniform U { float b; };
        layout(binding = 4) readonly buffer X { float x[]; }; layout(set = 1, binding = 2) buffer Y { float y[]; };
        layout(binding = 0) buffer Unused { float unused[]; };
        void main() { uint i = gl_GlobalInvocationID.x; y[i] += SIGN * a * x[i] + b * y.length(); }",
    );
    let arguments = "s.spv -g 2 -p -2 -b X=1,2,3,4.5 -b 1.2=zeros:4 -b U=0.25 --spec SIGN=-1 --spec 1=2";
    assert_agrees(&desk, arguments, "Y (binding 1.2)\n  y = 3.0, 5.0, 7.0, 10.0\n");
}

#[test]
fn one_entry_point_of_wgsl_runs_with_its_overrides() {
    let desk = Desk::new();
    let source = "@group(0) @binding(1) var<storage, read_write> data: array<u32>;
        @group(0) @binding(0) var<storage, read_write> other: array<u32>;
        override gain = 1u; var<workgroup> sum: atomic<u32>;
        @compute @workgroup_size(1) fn first() { other[0] = 1; }
        @fragment fn shade() -> @location(0) vec4f { return vec4f(); }
        @compute @workgroup_size(4) fn total(@builtin(local_invocation_index) i: u32) {
            atomicAdd(&sum, data[i]); workgroupBarrier(); data[i] = gain * atomicLoad(&sum);
        }";
    desk.write("s.wgsl", source.as_bytes());
    assert_agrees(
        &desk,
        "s.wgsl -e total -b data=1,2,3,4 --spec gain=3",
        "data (binding 0.1)\n  values = 30, 30, 30, 30\n",
    );
}

#[test]
fn images_are_sampled_and_written() {
    let desk = Desk::new();
    let source = "@group(0) @binding(0) var source: texture_2d<f32>;
        @group(0) @binding(1) var nearest: sampler;
        @group(0) @binding(2) var bytes: texture_storage_2d<rgba8unorm, write>;
        @group(0) @binding(3) var counts: texture_storage_2d<r32sint, read_write>;
        @compute @workgroup_size(1, 2) fn main(@builtin(global_invocation_id) at: vec3u) {
            let red = textureSampleLevel(source, nearest, vec2f(1.5, 0.25 + 0.5 * f32(at.y)), 0).r;
            textureStore(bytes, at.xy, vec4f(red, 2, -1, 0.2));
            textureStore(counts, at.xy, textureLoad(counts, at.xy) - i32(at.y));
        }";
    desk.write("s.wgsl", source.as_bytes());
    desk.write("p.npy", &crate::run::npy("|u1", false, "(2, 1)", &[0, 1]));
    let expected = "bytes (binding 0.2)\n  texels = 0.0, 1.0, 0.0, 0.2, 1.0, 1.0, 0.0, 0.2\n\
                    counts (binding 0.3)\n  texels = 0, 0, 0, 1, -1, 0, 0, 1\n";
    assert_agrees(&desk, "s.wgsl -b source=p.npy -b bytes=zeros:1x2 -b counts=zeros:1x2", expected);
}

fn doubling_desk() -> Desk {
    let desk = Desk::new();
    desk.compile("s.comp", "layout(binding = 0) buffer B { uint data[]; }; void main() { data[0] *= 2; }");
    desk
}

#[test]
fn with_no_name_it_tells_which_device_it_chose() {
    let desk = doubling_desk();
    assert_mentions(&desk.run("run --device s.spv -b 0=21 -s 0=out.bin", 0), &["notice: running on ", "Vulkan"]);
    assert!(desk.holds("out.bin", &42u32.to_le_bytes()));

    let mut driverless = desk.command("run s.spv -b 0=21 --device");
    driverless
        .env("VK_ICD_FILENAMES", "absent.json")
        .env("VK_DRIVER_FILES", "absent.json")
        .env("WGPU_BACKEND", "vulkan");
    let output = driverless.assert().success().stdout("B (binding 0.0)\n  data = 42\n").get_output().clone();
    assert_mentions(&String::from_utf8_lossy(&output.stderr), &["running on reference interpreter"]);
}

#[test]
fn what_a_driver_could_not_take_is_an_error_that_says_why() {
    let desk = doubling_desk();
    let main = "layout(binding = 0) buffer B { uint data[]; }; void main()";
    desk.compile("big.comp", &format!("shared uint s[100000]; {main} {{ s[data[0]] = 1; data[1] = s[0]; }}"));
    desk.compile("double.comp", &format!("{main} {{ data[0] = uint(sqrt(double(data[0]))); }}"));
    desk.compile(
        "combined.comp",
        &format!("layout(binding = 1) uniform usampler2D t; {main} {{ data[0] = texture(t, vec2(0)).r; }}"),
    );
    desk.compile("pixel.frag", "void main() {}");
    desk.write("short.bin", &[]);
    desk.write("cut.spv", &std::fs::read(desk.path("s.spv")).unwrap()[..200]);
    for (arguments, mentions) in [
        ("s.spv -b 0=1 -d voodoo", &["no device named `voodoo`", "llvmpipe", "interpreter"][..]),
        ("s.spv -b 0=1 -d lavapipe,fast", &["no option `fast`"]),
        ("s.spv -d lavapipe", &["B (binding 0.0) has nothing bound"]),
        ("s.spv -b 0=short.bin -d lavapipe", &["B (binding 0.0) has 0 bytes"]),
        ("s.spv -b 0=1 -g 70000 -d lavapipe", &["70000 workgroups"]),
        ("big.spv -b 0=1,2 -d lavapipe", &["big.spv", "400000 bytes of workgroup memory"]),
        ("double.spv -b 0=1 -d lavapipe,no-f64", &["Float64", "lacks"]),
        ("combined.spv -b 0=1 -b t=zeros:1x1 -d lavapipe", &["t (binding 0.1)", "combined with a sampler"]),
        ("pixel.spv -d lavapipe", &["only compute shaders"]),
        ("cut.spv -d lavapipe", &["cut.spv", "malformed"]),
    ] {
        assert_mentions(&desk.run(&format!("run {arguments}"), 1), mentions);
    }
}

/// The driver's process is ended by a limit on CPU time, while it runs a shader that takes hours.
#[cfg(unix)]
#[test]
fn a_crash_is_told_and_nothing_is_saved() {
    let desk = Desk::new();
    desk.compile("s.comp", "layout(binding = 0) buffer B { uint data[]; }; void main() { atomicAdd(data[0], 1); }");
    let script = "ulimit -c 0; ulimit -t 1; exec \"$0\" run s.spv -g 65535,65535 -b 0=0 -s 0=out.bin -d lavapipe";
    let mut shell = assert_cmd::Command::new("sh");
    let outcome = shell.current_dir(desk.path("")).args(["-c", script, env!("CARGO_BIN_EXE_planish")]).assert().code(1);
    assert_mentions(
        &String::from_utf8_lossy(&outcome.get_output().stderr),
        &["error: s.spv: the run on the device crashed"],
    );
    assert!(!desk.path("out.bin").exists());
}

#[test]
fn devices_are_listed_with_the_interpreter_last() {
    let output = Desk::new().command("devices").assert().success().get_output().stdout.clone();
    let text = String::from_utf8(output).unwrap();
    assert_mentions(&text, &["llvmpipe", "[CPU, Vulkan, SPIR-V]", "f64"]);
    let last = text.lines().rfind(|line| !line.starts_with(' ')).unwrap();
    assert!(last.ends_with(": reference interpreter"), "{text}");
}
