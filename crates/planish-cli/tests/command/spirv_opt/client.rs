//! The `spirv-tools` crate, which rust-gpu optimises with, finds our program on `PATH`.

use std::env;
use std::process::Command;

use planish::{Goal, Options};
use planish_testkit::{to_bytes, to_words};
use spirv_tools::TargetEnv;
use spirv_tools::opt::{self, Optimizer, Passes};
use spirv_tools::val::ValidatorOptions;

use super::FOLDER;
use crate::{EXAMPLE, optimized};

#[test]
fn the_spirv_tools_crate_optimises_through_planish() {
    // Other tests need the real tools, so this one runs again in a process with a `PATH` of its own.
    if env::var_os("PATH").is_none_or(|path| path != *FOLDER) {
        let name = std::thread::current().name().unwrap().to_owned();
        let mut child = Command::new(env::current_exe().unwrap());
        let done = child.args(["--exact", &name]).env("PATH", &*FOLDER).output().unwrap();
        let said = String::from_utf8_lossy(&done.stdout);
        return assert!(done.status.success() && said.contains("1 passed"), "{said}");
    }

    let validator = ValidatorOptions {
        relax_struct_store: true,
        relax_logical_pointer: true,
        before_legalization: true,
        relax_block_layout: Some(true),
        uniform_buffer_standard_layout: true,
        scalar_block_layout: true,
        skip_block_layout: true,
        ..ValidatorOptions::default()
    };
    let options = opt::Options {
        validator_options: Some(validator),
        max_id_bound: Some(0x40_0000),
        preserve_bindings: true,
        preserve_spec_constants: false,
    };
    let optimise = |words: &[u32], goal: Goal| {
        let mut optimizer = opt::create(Some(TargetEnv::Vulkan_1_1));
        match goal {
            Goal::Speed => optimizer.register_performance_passes(),
            Goal::Size => optimizer.register_size_passes(),
        };
        optimizer.register_pass(Passes::EliminateDeadConstant).register_pass(Passes::StripDebugInfo);
        optimizer.optimize(words, &mut |message| panic!("{message:?}"), Some(options.clone()))
    };

    let words = to_words(EXAMPLE);
    for goal in [Goal::Speed, Goal::Size] {
        let same = |o: &mut Options| (o.goal, o.strip_debug, o.preserve_bindings) = (goal, true, true);
        assert!(to_bytes(optimise(&words, goal).unwrap().as_words()) == optimized(same));
    }
    // The crate has parsed the level and the line off the front.
    let message = optimise(&words[..6], Goal::Speed).err().unwrap().diagnostic.unwrap().message;
    assert!(message.contains("word 5: the module is cut short") && !message.contains("error"), "{message}");
}
