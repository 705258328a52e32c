//! The target for the bridge to WGSL.

use planish::shader::{Language, Shader, Text, WgslOptions};
use planish::{Goal, Options};

/// WGSL that is read is written in each language or refused, and what is written as WGSL is read again. The input's
/// length chooses the options.
pub fn wgsl(bytes: &[u8]) {
    let Ok(shader) = Shader::parse(bytes, Language::Wgsl, "input.wgsl") else { return };
    let mut options = Options::default();
    options.goal = if bytes.len() & 1 == 0 { Goal::Speed } else { Goal::Size };
    let mut for_wgpu = WgslOptions::default();
    for_wgpu.for_wgpu = bytes.len() & 2 == 0;
    let write = |text: Text| shader.clone().with_wgsl_options(for_wgpu).optimize_to_text(text, &options, &mut |_| {});
    if let Ok(written) = write(if bytes.len() & 4 == 0 { Text::Wgsl } else { Text::MinifiedWgsl })
        && let Err(error) = Shader::parse(&written.code, Language::Wgsl, "output.wgsl")
    {
        panic!("what was written does not read back: {error}\n{}", written.code);
    }
    match bytes.len() / 8 % 4 {
        0 => _ = write(Text::Msl),
        1 => _ = write(Text::Hlsl),
        2 => _ = write(Text::Glsl { entry_point: None }),
        _ => _ = shader.optimize_to_spirv(&options, &mut |_| {}),
    }
}
