//! Tessellation, geometry, task and mesh shaders, and derivatives in compute shaders.

use planish_interp::{Checks, Fault, FaultKind, Port, Program, Resources, Setup, Slot};
use planish_spec::BuiltIn;

use crate::{Run, load};

const MESH: &str = "#extension GL_EXT_mesh_shader : require\n";
const NV_MESH: &str = "#extension GL_NV_mesh_shader : require\n";

/// An integer input has its patch or primitive in the hundreds and its vertex in the tens. A payload counts from 5.
fn input(port: &Port, index: usize) -> u64 {
    match port.slot {
        Slot::BuiltIn { built_in: BuiltIn::TessCoord, element } => (element as f32 + 0.5).to_bits().into(),
        Slot::Payload { element } => 5 + u64::from(element),
        _ => 100 * index as u64 + 10 * u64::from(port.vertex),
    }
}

/// Runs `count` groups or invocations. Each line is a label and its defined outputs.
fn outputs(program: &Program, count: u32, checks: &Checks) -> Result<Vec<String>, Fault> {
    let (interface, resources) = (program.interface(), &mut Resources::default());
    let report = if interface.entry_point.stage.is_dispatched() {
        program.dispatch_with([count, 1, 1], &input, resources, checks)?
    } else {
        program.shade(count as usize, &input, resources, checks)?
    };
    let number = |(port, bits): (&Port, &Option<u64>)| {
        bits.map(|bits| if port.ty.is_float() { f32::from_bits(bits as u32) } else { bits as f32 })
    };
    let lines = report.labels.iter().zip(&report.outputs).map(|(label, values)| {
        let mut values: Vec<_> = interface.outputs.iter().zip(values.iter().flatten()).collect();
        values.sort_by_key(|(port, _)| port.slot);
        format!("{label}: {:?}", values.into_iter().filter_map(number).collect::<Vec<f32>>()).replace(".0", "")
    });
    Ok(lines.collect())
}

fn run(stage: &str, source: &str, count: u32) -> Result<Vec<String>, Fault> {
    outputs(&load(stage, source, &Setup::default()), count, &Checks::default())
}

#[test]
fn the_invocations_of_a_patch_share_its_outputs() {
    let control = |barrier: &str| {
        let source = format!(
            "layout(vertices = 2) out; layout(location = 0) in int given[];
            layout(location = 0) out int point[]; layout(location = 1) patch out int sum;
            void main() {{
                point[gl_InvocationID] = given[gl_InvocationID + 1] + 1;
                {barrier}
                if (gl_InvocationID == 0) {{ sum = point[0] + point[1]; gl_TessLevelOuter[1] = 7; }}
            }}"
        );
        run("tesc", &source, 2)
    };
    assert_eq!(
        control("barrier();").unwrap(),
        [
            "patch 0: [32, 7]",
            "vertex 0 of patch 0: [11]",
            "vertex 1 of patch 0: [21]",
            "patch 1: [232, 7]",
            "vertex 0 of patch 1: [111]",
            "vertex 1 of patch 1: [121]",
        ]
    );
    assert_eq!(control("").unwrap_err().kind, FaultKind::Race);
}

#[test]
fn evaluation_reads_vertices_the_patch_and_its_coordinate() {
    let source = "layout(quads) in; layout(location = 0) in int point[]; layout(location = 1) patch in int list[2];
        layout(location = 0) out float result;
        void main() { result = point[3] + list[1] + gl_TessCoord.y; }";
    assert_eq!(run("tese", source, 2).unwrap(), ["invocation 0: [31.5]", "invocation 1: [231.5]"]);
}

#[test]
fn geometry_shaders_emit_strips() {
    let source = "layout(lines, invocations = 2) in; layout(line_strip, max_vertices = 4) out;
        layout(location = 0) in int given[]; layout(location = 0) out int result;
        void main() {
            EndPrimitive();
            result = given[gl_InvocationID]; EmitVertex();
            if (gl_InvocationID == 1) { EmitVertex(); EndPrimitive(); result = 3; EmitVertex(); }
        }";
    assert_eq!(
        run("geom", source, 2).unwrap()[4..],
        [
            "vertex 0 from invocation 0 of primitive 1 (starts a primitive in stream 0): [100]",
            "vertex 0 from invocation 1 of primitive 1 (starts a primitive in stream 0): [110]",
            "vertex 1 from invocation 1 of primitive 1 (continues a primitive in stream 0): []",
            "vertex 2 from invocation 1 of primitive 1 (starts a primitive in stream 0): [3]",
        ]
    );
}

#[test]
fn a_stream_has_its_own_outputs_and_vertices_are_limited() {
    let geometry = |limit: u32| {
        let source = format!(
            "layout(points) in; layout(points, max_vertices = {limit}) out;
            layout(location = 0, stream = 0) out int a; layout(location = 1, stream = 1) out int b;
            void main() {{ a = 1; b = 2; EmitStreamVertex(1); a = 3; b = 4; EmitStreamVertex(0); }}"
        );
        run("geom", &source, 1)
    };
    assert_eq!(
        geometry(2).unwrap(),
        [
            "vertex 0 from invocation 0 of primitive 0 (starts a primitive in stream 1): [2]",
            "vertex 1 from invocation 0 of primitive 0 (starts a primitive in stream 0): [3]",
        ]
    );
    assert_eq!(geometry(1).unwrap_err().kind, FaultKind::OutOfBounds);
}

#[test]
fn task_shaders_launch_workgroups_with_a_payload() {
    let source = "layout(local_size_x = 2) in; struct Payload { uint list[2]; float last; };
        taskPayloadSharedEXT Payload payload;
        void main() {
            payload.list[gl_LocalInvocationIndex] = ID; payload.last = 0.5;
            EmitMeshTasksEXT(gl_WorkGroupID.x + 3, 2, 1);
        }";
    assert_eq!(
        run("task", &format!("{MESH}{source}"), 2).unwrap(),
        ["workgroup 0 (launches 3x2x1): [0, 1, 0.5]", "workgroup 1 (launches 4x2x1): [2, 3, 0.5]"]
    );
}

#[test]
fn a_mesh_has_what_lies_within_its_counts() {
    let mesh = |body: &str| {
        let source = format!(
            "{MESH}layout(local_size_x = 2) in; layout(lines, max_vertices = 3, max_primitives = 2) out;
            taskPayloadSharedEXT uint payload[2];
            layout(location = 0) out uint point[]; layout(location = 1) perprimitiveEXT out uint face[];
            void main() {{ uint i = gl_LocalInvocationIndex; {body} }}"
        );
        run("mesh", &source, 1)
    };
    let writes = "point[i] = payload[i]; face[i] = 9; gl_PrimitiveLineIndicesEXT[i] = uvec2(1, i);";
    assert_eq!(
        mesh(&format!("SetMeshOutputsEXT(2, 1); {writes}")).unwrap(),
        ["vertex 0 of workgroup 0: [5]", "vertex 1 of workgroup 0: [6]", "primitive 0 of workgroup 0: [9, 1, 0]"]
    );
    assert_eq!(mesh(&format!("{writes} SetMeshOutputsEXT(1, 0);")).unwrap(), ["vertex 0 of workgroup 0: []"]);
    assert_eq!(mesh("SetMeshOutputsEXT(4, 1);").unwrap_err().kind, FaultKind::OutOfBounds);
    assert_eq!(mesh("uint count; SetMeshOutputsEXT(count, 1);").unwrap_err().kind, FaultKind::Undefined);
}

#[test]
fn nv_stages_give_their_counts_in_outputs() {
    let task = "layout(local_size_x = 1) in; taskNV out Task { uint first; } task;
        void main() { task.first = 8; gl_TaskCountNV = 3; }";
    assert_eq!(run("task", &format!("{NV_MESH}{task}"), 1).unwrap(), ["workgroup 0: [3, 8]"]);
    let mesh = "layout(local_size_x = 1) in; layout(lines, max_vertices = 1, max_primitives = 2) out;
        taskNV in Task { uint first; } task;
        layout(location = 0) out uint point[]; layout(location = 1) perprimitiveNV out uint face[];
        void main() {
            point[0] = task.first; face[0] = 7; face[1] = 8; gl_PrimitiveCountNV = 1;
            gl_PrimitiveIndicesNV[0] = 9; writePackedPrimitiveIndices4x8NV(0, 0x04030201);
        }";
    assert_eq!(
        run("mesh", &format!("{NV_MESH}{mesh}"), 1).unwrap(),
        ["workgroup 0: [1, 1, 2, 3, 4]", "vertex 0 of workgroup 0: [5]", "primitive 0 of workgroup 0: [7]"]
    );
}

#[test]
fn compute_shaders_take_derivatives_over_quads_or_runs() {
    let slopes = |group: &str| {
        let source = format!(
            "\n#extension GL_NV_compute_shader_derivatives : require
            layout(local_size_y = 2, derivative_group_{group}NV) in;
            void main() {{
                float square = gl_LocalInvocationIndex * gl_LocalInvocationIndex;
                data[gl_LocalInvocationID.y * 4 + ID] = uint(100 * dFdxFine(square) + dFdyFine(square));
            }}"
        );
        Run::default().words(4, &source, &[0; 8])
    };
    assert_eq!(slopes("quads"), [116, 124, 532, 540, 916, 924, 1332, 1340]);
    assert_eq!(slopes("linear"), [104, 108, 504, 508, 920, 924, 1320, 1324]);
}
