//! Which language a file is in.

use std::path::Path;

use anyhow::{Context, Result};
use clap::ValueEnum;
use planish::shader::naga::ShaderStage;
use planish::shader::{Language, Shader};

use crate::files::input_name;
use crate::invocation::is_spirv_opt;
use crate::messages::guarded;

/// The languages of source files, by their extensions.
#[derive(Clone, Copy, ValueEnum)]
pub enum SourceKind {
    Wgsl,
    Vert,
    Frag,
    Comp,
    Glsl,
}

impl SourceKind {
    fn of(path: &Path) -> Option<SourceKind> {
        match by_extension(path)? {
            SourceKind::Glsl => by_extension(Path::new(path.file_stem()?)).or(Some(SourceKind::Glsl)),
            kind => Some(kind),
        }
    }

    fn language(self, text: &[u8]) -> Language {
        let mentions = |word: &str| text.windows(word.len()).any(|window| window == word.as_bytes());
        Language::Glsl(match self {
            SourceKind::Wgsl => return Language::Wgsl,
            SourceKind::Vert => ShaderStage::Vertex,
            SourceKind::Comp => ShaderStage::Compute,
            SourceKind::Glsl if mentions("local_size_") => ShaderStage::Compute,
            SourceKind::Glsl if mentions("gl_Position") => ShaderStage::Vertex,
            SourceKind::Frag | SourceKind::Glsl => ShaderStage::Fragment,
        })
    }
}

fn by_extension<T: ValueEnum>(path: &Path) -> Option<T> {
    let extension = path.extension().filter(|_| !is_spirv_opt())?;
    T::from_str(extension.to_str()?, true).ok()
}

/// A file that starts as SPIR-V does is SPIR-V, whatever its name.
pub fn read_shader(path: &Path, bytes: &[u8], kind: Option<SourceKind>) -> Result<Shader> {
    let is_spirv = bytes.get(..4).is_some_and(|magic| planish::words_from_bytes(magic).is_ok());
    match kind.or_else(|| SourceKind::of(path)).filter(|_| !is_spirv) {
        Some(kind) => guarded(path, || Shader::parse(bytes, kind.language(bytes), &input_name(path))),
        None => planish::words_from_bytes(bytes).map(Shader::from_spirv).with_context(|| input_name(path)),
    }
}
