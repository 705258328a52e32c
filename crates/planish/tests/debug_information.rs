//! Debug information changes none of the code that is written.

use anyhow::Result;
use planish::{Goal, Options};
use planish_testkit::{compile_glsl_with, disassemble};

#[test]
fn a_shader_with_lines_and_names_gives_the_code_of_one_without() -> Result<()> {
    for name in ["hazards/switch_in_loop_exits", "hazards/loop_invariance", "missed/early_return"] {
        let source = std::fs::read_to_string(format!("tests/shaders/{name}.comp"))?;
        let build = |flag: &str| compile_glsl_with(&source, "comp", &["--target-env", "vulkan1.2", flag]);
        let (bare, annotated) = (build("-g0")?, build("-g")?);
        assert!(annotated.len() > bare.len());
        for goal in [Goal::Speed, Goal::Size] {
            let mut options = Options::default();
            (options.goal, options.strip_debug) = (goal, true);
            let code = |words: &[u32]| disassemble(&planish::optimize(words, &options)?.words);
            assert_eq!(code(&annotated)?, code(&bare)?, "{name} for {goal:?}");
        }
    }
    Ok(())
}
