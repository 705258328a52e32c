//! The ways in which one shader can reach the optimiser.

use anyhow::Result;
use fastrand::Rng;
use planish_spec::{FunctionControl, Op};

use crate::{compile_glsl_with, offsets_of, spirv_opt};

/// spirv-opt's passes give shapes that glslang never emits, such as phis and returns wrapped in switches.
const PREPARATIONS: &[&[&str]] = &[
    &["-O"],
    &["--ssa-rewrite"],
    &["--eliminate-dead-branches", "--merge-return", "--ssa-rewrite"],
    &["--convert-local-access-chains", "--ssa-rewrite", "--eliminate-dead-branches", "--merge-blocks"],
    &["--eliminate-dead-branches", "--merge-return", "--inline-entry-points-exhaustive", "--eliminate-dead-functions"],
];

/// How a shader's text becomes the module under test.
#[derive(Clone, Debug)]
pub struct Form {
    pub(super) target: &'static str,
    line_numbers: bool,
    /// Each function whose name's number has its bit set here is marked `DontInline`.
    dont_inline: u64,
    spirv_opt_flags: &'static [&'static str],
}

impl Form {
    pub(super) fn random(rng: &mut Rng) -> Form {
        Form {
            target: ["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3"][rng.usize(..4)],
            line_numbers: rng.u32(..8) == 0,
            dont_inline: [0, 0, rng.u64(..), u64::MAX][rng.usize(..4)],
            spirv_opt_flags: if rng.u32(..5) < 2 { PREPARATIONS[rng.usize(..PREPARATIONS.len())] } else { &[] },
        }
    }

    pub fn build(&self, glsl: &str) -> Result<Vec<u32>> {
        let mut flags = vec!["--target-env", self.target];
        flags.extend(self.line_numbers.then_some("-g"));
        let mut module = compile_glsl_with(glsl, "comp", &flags)?;
        self.forbid_inlining(&mut module);
        if self.spirv_opt_flags.is_empty() { Ok(module) } else { spirv_opt(&module, self.spirv_opt_flags) }
    }

    /// Chooses functions by name, so that the choice stays the same while a shader is shrunk.
    fn forbid_inlining(&self, module: &mut [u32]) {
        let names = offsets_of(module, Op::Name);
        for function in offsets_of(module, Op::Function) {
            let name = names.iter().find(|&&name| module[name + 1] == module[function + 2]);
            // glslang calls a helper `f12(u1;`.
            let name = name.map(|&name| planish_spec::binary::decode_string(&module[name + 2..])).unwrap_or_default();
            let number = name.strip_prefix('f').and_then(|rest| rest.split('(').next()?.parse::<u32>().ok());
            if number.is_some_and(|number| self.dont_inline.rotate_right(number) & 1 == 1) {
                module[function + 3] |= FunctionControl::DontInline;
            }
        }
    }
}
