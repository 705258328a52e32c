//! What a pipeline sees of a shader does not change.

use planish::shader::naga::{self, TypeInner};
use planish::shader::{Shader, Text};
use planish::{Notice, Options};

use crate::{assert_mentions, kernel, optimized, parse, refusal, variants, write};

const STAGES: &str = include_str!("../shaders/stages.wgsl");

/// A type with its layout and its bindings, but no names.
fn describe(module: &naga::Module, ty: naga::Handle<naga::Type>) -> String {
    match &module.types[ty].inner {
        TypeInner::Array { base, size, stride } => format!("[{} {size:?} {stride}]", describe(module, *base)),
        TypeInner::Struct { members, span } => {
            let members = members.iter().map(|it| (describe(module, it.ty), it.offset, &it.binding));
            format!("{:?} {span}", members.collect::<Vec<_>>())
        }
        other => format!("{other:?}"),
    }
}

fn interface(wgsl: &str) -> Vec<String> {
    let module = naga::front::wgsl::parse_str(wgsl).unwrap();
    let info =
        naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all()).validate(&module).unwrap();
    let bound = || module.global_variables.iter().filter(|(_, it)| it.binding.is_some());
    let mut lines: Vec<String> =
        bound().map(|(_, it)| format!("{:?} {:?} {}", it.binding, it.space, describe(&module, it.ty))).collect();
    for (index, entry) in module.entry_points.iter().enumerate() {
        lines.push(format!("{} {:?} {:?}", entry.name, entry.stage, entry.workgroup_size));
        let used = bound().filter(|&(handle, _)| !info.get_entry_point(index)[handle].is_empty());
        lines.extend(used.map(|(_, it)| format!("uses {:?}", it.binding)));
        let inputs = entry.function.arguments.iter().map(|it| (it.ty, &it.binding));
        let ports = inputs.chain(entry.function.result.iter().map(|it| (it.ty, &it.binding)));
        lines.extend(ports.map(|(ty, binding)| format!("{binding:?} {}", describe(&module, ty))));
    }
    lines
}

#[test]
fn entry_points_bindings_and_layouts_come_through() {
    for (options, text) in variants() {
        assert_eq!(interface(&write(parse(STAGES), text, &options)), interface(STAGES));
    }
    assert_mentions(&optimized(STAGES), &["_ = &used_in_dead_code;"]);
}

#[test]
fn an_invariant_position_keeps_its_arithmetic() {
    let wgsl = |attribute: &str| {
        format!(
            "@vertex fn main(@location(0) at: vec4f) -> @builtin(position) {attribute} vec4f {{ return at * 1.0; }}"
        )
    };
    assert_mentions(&optimized(&wgsl("")), &["return at;"]);
    assert_mentions(&optimized(&wgsl("@invariant")), &["return at * 1.0;"]);
}

#[test]
fn the_other_languages_have_the_bindings() {
    let options = Options::default();
    assert_mentions(
        &write(parse(STAGES), Text::Msl, &options),
        &["scene [[buffer(0)]]", "albedo [[texture(3)]]", "kernel void paint("],
    );
    assert_mentions(
        &write(parse(STAGES), Text::Hlsl, &options),
        &["register(b0)", "register(t0, space1)", "[numthreads(2, 1, 3)]"],
    );
    let glsl = write(parse(STAGES), Text::Glsl { entry_point: Some("paint") }, &options);
    assert_mentions(&glsl, &["binding = 7", "local_size_z = 3"]);
    planish_testkit::compile_glsl(&glsl).unwrap();
}

#[test]
fn glsl_takes_one_entry_point() {
    assert_mentions(
        &refusal(parse(STAGES), Text::Glsl { entry_point: None }),
        &["3 entry points", "vertex, fragment, paint"],
    );
    assert_mentions(
        &refusal(parse(STAGES), Text::Glsl { entry_point: Some("main") }),
        &["no entry point `main`", "paint"],
    );
}

#[test]
fn what_the_ir_lacks_comes_back_with_a_notice() {
    let wgsl = "enable wgpu_ray_query;\n".to_owned()
        + &kernel("var query: ray_query; data[0] = u32(rayQueryProceed(&query));", "");
    let output = parse(&wgsl).optimize_to_text(Text::Wgsl, &Options::default(), &mut |_| {}).unwrap();
    assert_eq!((output.code, output.notices), (wgsl, vec![Notice::Unprintable { feature: "ray tracing".into() }]));
}

#[test]
fn a_change_that_only_spirv_can_have_is_refused() {
    let options = crate::options(|it| it.steps = vec![planish::Step::Change(planish::Change::CompactIds)]);
    let error = Shader::optimize_to_text(parse(STAGES), Text::Wgsl, &options, &mut |_| {}).unwrap_err();
    assert_eq!(error.to_string(), "compact-ids: it needs SPIR-V as the input or the output");
}
