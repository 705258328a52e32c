//! Pairs of tessellation, geometry, task and mesh shaders that differ only in what those stages give.

use planish_testkit::compile_glsl_with;
use planish_verify::{Outcome, Settings, verify};

/// A stage, its declarations, and a body for `main`.
struct Shader(&'static str, &'static str, &'static str);

impl Shader {
    /// Judges the shader against itself with `old` replaced by `new`.
    fn against(&self, old: &str, new: &str) -> planish_verify::Verdict {
        let Shader(stage, declarations, body) = self;
        let source = format!("#version 460\n{declarations}\nvoid main() {{ {body} }}");
        assert!(source.contains(old), "{old}");
        let [before, after] = [source.clone(), source.replacen(old, new, 1)]
            .map(|source| compile_glsl_with(&source, stage, &["--target-env", "vulkan1.2"]).unwrap());
        let mut settings = Settings::default();
        settings.trials = 60;
        verify(&before, &after, &settings)
    }

    fn agrees(&self, old: &str, new: &str) {
        let verdict = self.against(old, new);
        assert!(matches!(verdict.outcome, Outcome::Agree), "{old} to {new}: {verdict}");
    }

    fn differs(&self, old: &str, new: &str, mention: &str) {
        let verdict = self.against(old, new);
        let is_reported = matches!(verdict.outcome, Outcome::Differ(_)) && verdict.to_string().contains(mention);
        assert!(is_reported, "{old} to {new}: {verdict}");
    }
}

#[test]
fn tessellation_control() {
    let shader = Shader(
        "tesc",
        "layout(vertices = 3) out; layout(location = 0) in float given[];
        layout(location = 0) out float point[]; layout(location = 1) patch out float last;",
        "point[gl_InvocationID] = given[gl_InvocationID] * 2; barrier();
        if (gl_InvocationID == 0) { last = point[2]; gl_TessLevelInner[1] = gl_PatchVerticesIn; }",
    );
    shader.agrees("* 2", "+ given[gl_InvocationID]");
    shader.differs("given[gl_InvocationID]", "given[gl_InvocationID % 2]", "of patch 0");
    shader.differs("point[2]", "point[1]", "location 1, component 0 of patch");
    shader.differs("gl_PatchVerticesIn", "3", "TessLevelInner[1]");
    shader.differs("barrier();", "", "undefined");
}

#[test]
fn tessellation_evaluation() {
    let shader = Shader(
        "tese",
        "layout(triangles) in; layout(location = 0) patch in vec4 shift;",
        "gl_Position = gl_in[2].gl_Position * gl_TessCoord.z + shift * gl_TessLevelOuter[0];",
    );
    shader.agrees("gl_TessCoord.z", "(1 - gl_TessCoord.x - gl_TessCoord.y)");
    shader.differs("gl_TessCoord.z", "gl_TessCoord.y", "Position");
    shader.differs("gl_in[2]", "gl_in[1]", "Position");
    shader.differs("Outer[0]", "Outer[1]", "Position");
}

#[test]
fn geometry() {
    let strips = Shader(
        "geom",
        "layout(lines, invocations = 2) in; layout(line_strip, max_vertices = 8) out;",
        "for (int i = 0; i < 4; i++) {
            gl_Layer = gl_InvocationID; gl_Position = gl_in[i % 2].gl_Position; EmitVertex();
            if (i == 1) EndPrimitive();
        }",
    );
    strips.agrees("i == 1", "i % 2 == 1");
    strips.differs("i == 1", "i == 2", "(starts a primitive in stream 0), the second gives vertex 2");
    strips.differs("i < 4", "i < 5", "the second gives vertex 4");
    strips.differs("gl_Layer = gl_InvocationID", "gl_Layer = 0", "Layer[0] of vertex 0 from invocation 1");
    strips.differs("gl_Layer =", "if (i == 0) gl_Layer =", "is undefined");

    let streams = Shader(
        "geom",
        "layout(points) in; layout(points, max_vertices = 2) out;
        layout(location = 0, stream = 0) out int a; layout(location = 1, stream = 1) out int b;",
        "a = 1; b = 2; EmitStreamVertex(1); a = 3; b = 4; EmitStreamVertex(0);",
    );
    streams.agrees("a = 1", "a = 5");
    streams.differs("b = 2", "b = 5", "was 2 and is 5");
    streams.differs("Vertex(0)", "Vertex(1)", "stream 1");
}

#[test]
fn task() {
    let shader = Shader(
        "task",
        "#extension GL_EXT_mesh_shader : require
        layout(local_size_x = 4) in; taskPayloadSharedEXT uint payload[4];",
        "payload[gl_LocalInvocationIndex] = gl_GlobalInvocationID.x * 2; EmitMeshTasksEXT(4, gl_DrawID & 1, 1);",
    );
    shader.agrees("* 2", "<< 1");
    shader.differs("gl_GlobalInvocationID.x", "gl_LocalInvocationID.x", "payload[0] of workgroup 1");
    shader.differs("& 1, 1", "& 0, 1", "launches 4x0x1");
}

#[test]
fn mesh() {
    let shader = Shader(
        "mesh",
        "#extension GL_EXT_mesh_shader : require
        layout(local_size_x = 4) in; layout(triangles, max_vertices = 4, max_primitives = 4) out;
        taskPayloadSharedEXT vec4 payload[4]; layout(location = 0) perprimitiveEXT out uint face[];",
        "uint i = gl_LocalInvocationIndex; SetMeshOutputsEXT(4, 2);
        gl_MeshVerticesEXT[i].gl_Position = payload[i];
        if (i < 2) {
            gl_PrimitiveTriangleIndicesEXT[i] = uvec3(0, 1, 2 + i);
            face[i] = i; gl_MeshPrimitivesEXT[i].gl_CullPrimitiveEXT = i == 1;
        }",
    );
    shader.agrees("i < 2", "i / 2 == 0");
    shader.differs("(4, 2)", "(4, 1)", "gives primitive 1 of workgroup 0");
    shader.differs("payload[i]", "payload[i % 3]", "of vertex 3");
    shader.differs("2 + i", "2", "PrimitiveTriangleIndicesEXT[2] of primitive 1");
    shader.differs("face[i] = i", "face[i] = 0", "location 0, component 0 of primitive 1");
    shader.differs("i == 1", "false", "CullPrimitiveEXT");
}
