//! Shaders whose results are worked out by hand. Random programs compare the interpreter with a driver.

mod compute;
mod extensions;
mod faults;
mod graphics;
mod matrices;
mod stages;

use planish_interp::{Binding, Buffer, Checks, Fault, Program, Report, Resources, Setup};

const PREAMBLE: &str = "#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_debug_printf : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(binding = 0) buffer Data { uint data[]; };
#define ID gl_GlobalInvocationID.x
#line 1
";

fn load(stage: &str, source: &str, setup: &Setup) -> Program {
    let flags = ["--target-env", "vulkan1.2", "-g"];
    Program::new(&planish_testkit::compile_glsl_with(&format!("{PREAMBLE}{source}"), stage, &flags).unwrap(), setup)
        .unwrap()
}

fn binding(binding: u32) -> Binding {
    Binding { set: 0, binding }
}

/// A compute shader, with its buffer `data`.
#[derive(Default)]
struct Run {
    setup: Setup,
    checks: Checks,
    resources: Resources,
    extra_groups: u32,
}

impl Run {
    fn go(mut self, size: u32, source: &str, data: &[u32]) -> Result<(Vec<Option<u32>>, Report), Fault> {
        let program = load("comp", &format!("layout(local_size_x = {size}) in; {source}"), &self.setup);
        let handle = self.resources.add_buffer(Buffer::from_words(data));
        self.resources.bind(binding(0), handle);
        let report = program.dispatch([1 + self.extra_groups, 1, 1], &mut self.resources, &self.checks)?;
        let word = |index: usize| self.resources.buffer(handle).get(4 * index, 4).map(|bits| bits as u32);
        Ok(((0..data.len()).map(word).collect(), report))
    }

    fn words(self, size: u32, source: &str, data: &[u32]) -> Vec<u32> {
        self.go(size, source, data).unwrap().0.into_iter().map(Option::unwrap).collect()
    }
}
