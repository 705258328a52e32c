//! Vertex and fragment shaders, and images.

use planish_interp::{Buffer, Checks, Extent, Port, Resources, Sampler, Setup, Slot, Wrap};
use planish_spec::BuiltIn;

use crate::{Run, binding, load};

/// An image whose red component counts its texels from 0, with 100 more in green.
fn counting_image(size: [u32; 3], layers: u32, levels: u32) -> Buffer {
    let extent = Extent { size, layers, levels };
    let texels = (0..extent.texels()).flat_map(|index| [index as f32, index as f32 + 100.0, 0.0, 1.0]);
    Buffer::image(extent, texels.flat_map(f32::to_le_bytes).collect())
}

/// Shades a quad in which `uv` steps by 0.5 to the right and 0.25 down. `None` is a discarded fragment.
fn quad(body: &str, sampler: Sampler) -> [Option<Option<f32>>; 4] {
    let source = format!(
        "layout(location = 0) in vec2 uv; layout(location = 0) out float result;
        layout(binding = 1) uniform sampler2D plane; layout(binding = 1) uniform sampler2DShadow depth;
        layout(binding = 2) uniform samplerCube cube;
        void main() {{ {body} }}"
    );
    let mut resources = Resources::default();
    for (at, layers) in [(1, 1), (2, 6)] {
        let image = resources.add_buffer(counting_image([4, 4, 1], layers, 3));
        resources.bind(binding(at), image);
        resources.bind_sampler(binding(at), sampler);
    }
    let input = |port: &Port, lane: usize| match port.slot {
        Slot::Location { component: 0, .. } => (0.125 + 0.5 * (lane & 1) as f32).to_bits().into(),
        _ => (0.125 + 0.25 * (lane >> 1) as f32).to_bits().into(),
    };
    let report = load("frag", &source, &Setup::default()).shade(4, &input, &mut resources, &Checks::default()).unwrap();
    std::array::from_fn(|lane| {
        report.outputs[lane].as_ref().map(|values| values[0].map(|bits| f32::from_bits(bits as u32)))
    })
}

#[test]
fn derivatives_need_the_whole_quad() {
    let shade = |body| quad(body, Sampler::default());
    assert_eq!(shade("result = dFdx(uv.x) + 10 * dFdy(uv.y);"), [Some(Some(3.0)); 4]);
    assert_eq!(shade("result = dFdxFine(uv.x * uv.y);"), [0.0625, 0.0625, 0.1875, 0.1875].map(|x| Some(Some(x))));
    assert_eq!(shade("if (uv.x > 0.5) demote; result = fwidth(uv.x);"), [Some(Some(0.5)), None, Some(Some(0.5)), None]);
    assert_eq!(shade("if (uv.x > 0.5) discard; result = fwidth(uv.x);"), [Some(None), None, Some(None), None]);
}

#[test]
fn sampling_filters_wraps_and_chooses_a_level() {
    let [nearest, linear] = [false, true].map(|is_linear| Sampler { is_linear, wrap: Wrap::Repeat });
    for (expression, sampler, expected) in [
        ("textureLod(plane, vec2(0.6, 0.3), 0).y", nearest, 106.0),
        ("textureLod(plane, vec2(0.5, 0.5), 0).x", linear, 7.5),
        ("textureLod(plane, vec2(1.3, 0.1), 0).x", nearest, 1.0),
        ("textureLod(plane, vec2(1.3, 0.1), 0).x", Sampler { wrap: Wrap::Mirror, ..nearest }, 2.0),
        ("textureLod(plane, vec2(1.3, 0.1), 0).x", Sampler { wrap: Wrap::Clamp, ..nearest }, 3.0),
        ("textureLod(plane, vec2(0.25), 1.5).x", linear, 18.0),
        ("textureLodOffset(plane, vec2(0.1), 0, ivec2(1, 2)).x", nearest, 9.0),
        ("textureProjLod(plane, vec3(1.2, 0.6, 2), 0).x", nearest, 6.0),
        ("texture(plane, uv).x", nearest, 16.0),
        ("texture(plane, uv, 1.0).x", nearest, 20.0),
        ("textureGrad(plane, uv, vec2(0.25, 0), vec2(0)).x", nearest, 0.0),
        ("textureQueryLod(plane, uv).y", nearest, 1.0),
        ("dot(textureGather(plane, vec2(0.25), 0), vec4(1000, 100, 10, 1))", nearest, 4510.0),
        ("textureLod(depth, vec3(0.5, 0.5, 9.5), 0)", linear, 0.25),
        ("texelFetch(plane, ivec2(1, 1), 1).x", nearest, 19.0),
        ("textureSize(plane, 1).x + 10 * textureQueryLevels(plane)", nearest, 32.0),
        ("textureLod(cube, vec3(0.9, -1, 0.9), 0).x", nearest, 51.0),
    ] {
        assert_eq!(quad(&format!("result = {expression};"), sampler)[0], Some(Some(expected)), "{expression}");
    }
}

#[test]
fn a_storage_image_keeps_what_its_format_holds() {
    let source = "layout(binding = 1, rg8) uniform image2D picture;
        void main() {
            imageStore(picture, ivec2(1, 1), vec4(0.5, 7, 0.25, 0.25));
            vec4 kept = imageLoad(picture, imageSize(picture) - 1);
            for (int i = 0; i < 4; i++) data[i] = uint(round(kept[i] * 255));
        }";
    let mut run = Run::default();
    let image = run.resources.add_buffer(counting_image([2, 2, 1], 1, 1));
    run.resources.bind(binding(1), image);
    assert_eq!(run.words(1, source, &[9; 4]), [128, 255, 0, 255]);
}

#[test]
fn an_array_of_images_can_be_passed_to_a_function() {
    let source = "layout(binding = 1) uniform sampler2D pictures[2];
        int width(sampler2D all[2], uint index) { return textureSize(all[index], 0).x + int(texelFetch(all[index], ivec2(1), 0).x); }
        void main() { data[0] = width(pictures, data[0]); }";
    let mut run = Run::default();
    for width in [2, 5] {
        let image = run.resources.add_buffer(counting_image([width, 2, 1], 1, 1));
        run.resources.bind(binding(1), image);
    }
    assert_eq!(run.words(1, source, &[1]), [11]);
}

#[test]
fn a_vertex_shader_s_ports_have_their_locations() {
    let source = "layout(location = 2) in dvec3 far; layout(location = 1, component = 2) out float near[2];
        void main() { near[1] = float(far.z); gl_Position.w = gl_VertexIndex; }";
    let program = load("vert", source, &Setup::default());
    let input = |port: &Port, lane: usize| match port.slot {
        Slot::Location { location: 3, component: 0, .. } => 2.5f64.to_bits(),
        _ => lane as u64 + 6,
    };
    let report = program.shade(2, &input, &mut Resources::default(), &Checks::default()).unwrap();
    let values = program.interface().outputs.iter().zip(report.outputs[1].as_ref().unwrap());
    let mut written: Vec<(Slot, u64)> = values.filter_map(|(port, bits)| Some((port.slot, (*bits)?))).collect();
    written.sort();
    let expected = [
        (Slot::Location { location: 2, component: 2, index: 0 }, 2.5f32),
        (Slot::BuiltIn { built_in: BuiltIn::Position, element: 3 }, 7.0),
    ];
    assert_eq!(written, expected.map(|(slot, value)| (slot, value.to_bits().into())));
}
