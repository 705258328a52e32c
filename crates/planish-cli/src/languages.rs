//! Which language an input is in, and which an output is to be in.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use planish::shader::{Language, Shader, Text, WgslOptions};
use planish::{Notice, Options, Stage};

use crate::files::{input_name, is_standard_stream, read_bytes};
use crate::glslang::{self, Preprocessor};
use crate::messages::guarded;
use crate::persona::{is_spirv_opt, usage_error};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Languages")]
pub struct Languages {
    /// The inputs' language, and the extension to search folders for [default: by each file's extension]
    #[arg(long, value_name = "LANGUAGE")]
    pub from: Option<SourceKind>,
    /// The output's language [default: by its extension, and otherwise spv]
    #[arg(long, value_name = "LANGUAGE")]
    emit: Option<Emit>,
    /// Write WGSL with short names and no spare characters
    #[arg(long)]
    minify: bool,
    /// With --minify, keep the names of bindings and of the structs and members that reflection shows
    #[arg(long)]
    keep_names: bool,
    /// Beside WGSL output, write OUTPUT.names.json, which maps the names that a host sees from old to new
    #[arg(long)]
    pub name_map: bool,
    /// Leave out of WGSL the bindings that no entry point uses
    #[arg(long)]
    drop_unused_bindings: bool,
    /// Leave out of WGSL `enable subgroups;`, which browsers need and wgpu refuses
    #[arg(long)]
    for_wgpu: bool,
    /// The entry point to write as GLSL, which has one in a file
    #[arg(long, value_name = "NAME")]
    entry_point: Option<String>,
    /// Make SPIR-V of WGSL without wgpu's bounds checks and loop counters
    #[arg(long)]
    unchecked: bool,
    #[command(flatten)]
    pub preprocessor: Preprocessor,
}

/// What is made of one input.
pub struct Output {
    pub bytes: Vec<u8>,
    pub notices: Vec<Notice>,
    pub names: BTreeMap<String, String>,
}

/// The languages of outputs, by their extensions.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Emit {
    Spv,
    Wgsl,
    #[value(alias = "msl")]
    Metal,
    Hlsl,
    Glsl,
}

impl Languages {
    fn emit(&self, output: &Path) -> Emit {
        self.emit.or_else(|| by_extension(output)).unwrap_or(if self.minify { Emit::Wgsl } else { Emit::Spv })
    }

    /// It is a usage error if an option does not suit the output's language.
    pub fn check(&self, output: &Path) -> Result<()> {
        let shapes_wgsl = self.keep_names || self.name_map || self.drop_unused_bindings || self.for_wgpu;
        let is_stream =
            || is_standard_stream(output) || output.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
        let message = match self.emit(output) {
            emit if shapes_wgsl && emit != Emit::Wgsl => {
                "--keep-names, --name-map, --drop-unused-bindings and --for-wgpu are for WGSL output\n"
            }
            _ if self.name_map && is_stream() => "--name-map needs an output that is a file\n",
            emit if self.minify && emit != Emit::Wgsl => "--minify is for WGSL output\n",
            emit if self.entry_point.is_some() && emit != Emit::Glsl => "--entry-point is for GLSL output\n",
            _ if self.preprocessor.is_used() && is_spirv_opt() => "-D and -I are for GLSL input\n",
            _ => return Ok(()),
        };
        Err(usage_error(&clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message)))
    }

    pub fn input_extension(&self) -> String {
        self.from.map_or("spv".into(), extension)
    }

    /// The name of an input's output, in a batch. A GLSL file keeps the extension that tells its stage.
    pub fn output_name(&self, input: &Path, name: PathBuf) -> PathBuf {
        let emit = if self.minify { self.emit.or(Some(Emit::Wgsl)) } else { self.emit };
        let is_staged = by_extension(input).is_some_and(|kind| !matches!(kind, SourceKind::Wgsl | SourceKind::Glsl));
        if is_staged && (emit.is_some() || holds_spirv(input) != Some(true)) {
            let mut name = name.into_os_string();
            name.push(format!(".{}", extension(emit.unwrap_or(Emit::Spv))));
            return name.into();
        }
        match emit {
            Some(emit) => name.with_extension(extension(emit)),
            None => name,
        }
    }

    /// Whether `output` is to be in another language than the input, which has these contents.
    pub fn translates(&self, input: &Path, contents: &[u8], output: &Path) -> bool {
        let source = SourceKind::detect(input, contents, self.from);
        source.map_or(Emit::Spv, SourceKind::emit) != self.emit(output)
    }

    /// Whether writing `output`, which resolves to `file`, would replace source text in another language.
    pub fn would_replace_source(&self, output: &Path, file: &Path) -> bool {
        let is_other = |path: &Path| SourceKind::of(path).is_some_and(|kind| kind.emit() != self.emit(output));
        (is_other(output) || is_other(file)) && holds_spirv(file) == Some(false)
    }

    /// A shader, and what was made of it for `output`, both as SPIR-V.
    pub fn as_spirv(&self, shader: Shader, output: &Path, contents: &[u8]) -> Result<[Vec<u32>; 2], planish::Error> {
        let result = match self.emit(output) {
            Emit::Spv => Shader::from_spirv(planish::words_from_bytes(contents)?),
            Emit::Wgsl => Shader::parse(contents, Language::Wgsl, &output.to_string_lossy())?,
            _ => {
                return Err(planish::Error::Change {
                    name: "verify",
                    cause: "it is for SPIR-V and WGSL output".into(),
                });
            }
        };
        Ok([self.with_checks(shader).into_spirv()?, self.with_checks(result).into_spirv()?])
    }

    fn with_checks(&self, shader: Shader) -> Shader {
        if self.unchecked { shader.unchecked() } else { shader }
    }

    pub fn optimize(
        &self,
        shader: Shader,
        output: &Path,
        options: &Options,
        observer: &mut dyn FnMut(Stage<'_>),
    ) -> Result<Output, planish::Error> {
        let text = match self.emit(output) {
            Emit::Spv => {
                let optimized = self.with_checks(shader).optimize_to_spirv(options, observer)?;
                let bytes = planish::bytes_from_words(&optimized.words);
                return Ok(Output { bytes, notices: optimized.notices, names: BTreeMap::new() });
            }
            Emit::Wgsl if self.minify => Text::MinifiedWgsl,
            Emit::Wgsl => Text::Wgsl,
            Emit::Metal => Text::Msl,
            Emit::Hlsl => Text::Hlsl,
            Emit::Glsl => Text::Glsl { entry_point: self.entry_point.as_deref() },
        };
        let mut style = WgslOptions::default();
        style.keep_names = self.keep_names;
        style.drop_unused_bindings = self.drop_unused_bindings;
        style.for_wgpu = self.for_wgpu;
        let output = shader.with_wgsl_options(style).optimize_to_text(text, options, observer)?;
        Ok(Output { bytes: output.code.into_bytes(), notices: output.notices, names: output.names })
    }
}

fn extension(language: impl ValueEnum) -> String {
    language.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

/// The languages of source files, by their extensions.
#[derive(Clone, Copy, ValueEnum)]
pub enum SourceKind {
    Wgsl,
    Vert,
    Tesc,
    Tese,
    Geom,
    Frag,
    Comp,
    Task,
    Mesh,
    Rgen,
    Rint,
    Rahit,
    Rchit,
    Rmiss,
    Rcall,
    Glsl,
}

impl SourceKind {
    fn of(path: &Path) -> Option<SourceKind> {
        match by_extension(path)? {
            SourceKind::Glsl => by_extension(Path::new(path.file_stem()?)).or(Some(SourceKind::Glsl)),
            kind => Some(kind),
        }
    }

    /// `None` for SPIR-V, which a file with its magic number is, whatever its name or the `given` kind.
    fn detect(path: &Path, contents: &[u8], given: Option<SourceKind>) -> Option<SourceKind> {
        if is_spirv(contents) { None } else { given.or_else(|| SourceKind::of(path)) }
    }

    fn emit(self) -> Emit {
        if matches!(self, SourceKind::Wgsl) { Emit::Wgsl } else { Emit::Glsl }
    }

    /// glslang's name for the stage of GLSL with this text.
    fn stage(self, source: &[u8]) -> String {
        let (text, ..) = encoding_rs::UTF_8.decode(source);
        extension(match self {
            SourceKind::Glsl if text.contains("local_size_") => SourceKind::Comp,
            SourceKind::Glsl if text.contains("gl_Position") => SourceKind::Vert,
            SourceKind::Glsl => SourceKind::Frag,
            kind => kind,
        })
    }
}

fn by_extension<T: ValueEnum>(path: &Path) -> Option<T> {
    if is_spirv_opt() {
        return None;
    }
    T::from_str(path.extension()?.to_str()?, true).ok()
}

fn is_spirv(bytes: &[u8]) -> bool {
    bytes.get(..4).is_some_and(|magic| planish::words_from_bytes(magic).is_ok())
}

/// `None` if the file is shorter than a word, or cannot be read.
fn holds_spirv(path: &Path) -> Option<bool> {
    let mut magic = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut magic)).ok()?;
    Some(is_spirv(&magic))
}

pub fn read_shader(path: &Path, bytes: &[u8], kind: Option<SourceKind>, preprocessor: &Preprocessor) -> Result<Shader> {
    match SourceKind::detect(path, bytes, kind) {
        Some(SourceKind::Wgsl) => guarded(path, || Shader::parse(bytes, Language::Wgsl, &input_name(path))),
        Some(kind) => glslang::compile(path, bytes, &kind.stage(bytes), preprocessor).map(Shader::from_spirv),
        None => planish::words_from_bytes(bytes).map(Shader::from_spirv).with_context(|| input_name(path)),
    }
}

/// SPIR-V as it is, or WGSL or GLSL as SPIR-V.
pub fn read_module(path: &Path) -> Result<Vec<u32>> {
    let shader = read_shader(path, &read_bytes(path)?, None, &Preprocessor::default())?;
    guarded(path, || shader.into_spirv())
}
