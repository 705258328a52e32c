//! WGSL and [`naga`]'s modules in; those, MSL, HLSL and GLSL out. It needs the feature `naga`.
//!
//! ```
//! # fn main() -> Result<(), planish::Error> {
//! let wgsl = "
//!     @group(0) @binding(0) var<storage, read_write> data: array<u32>;
//!     fn twice(x: u32) -> u32 { return x * 2u; }
//!     @compute @workgroup_size(64)
//!     fn main(@builtin(local_invocation_index) i: u32) { data[i] = twice(21u); }";
//!
//! let optimized = planish::shader::optimize_wgsl(wgsl, &planish::Options::default())?;
//! assert!(optimized.code.contains("data[i] = 42u;"));
//! # Ok(())
//! # }
//! ```

mod lowering;

use std::borrow::Cow;
use std::collections::BTreeMap;

pub use planish_naga::{Language, naga};
use planish_naga::{Names, Printed, Source, Style, Target};

use crate::ir::{self, Module};
use crate::run::{self, check_target};
use crate::schedule::Schedule;
use crate::{Error, Notice, Optimized, Options, SpecConstants, Stage};
use lowering::Destination;

/// Optimises WGSL text. Use a [`Shader`] for other languages, or to minify.
///
/// # Errors
/// As for [`Shader::parse`] and [`Shader::optimize_to_text`].
pub fn optimize_wgsl(text: &str, options: &Options) -> Result<Output<String>, Error> {
    Shader::parse(text, Language::Wgsl, "wgsl")?.optimize_to_text(Text::Wgsl, options, &mut |_| {})
}

/// Optimises one of naga's modules, such as wgpu takes in `ShaderSource::Naga`.
///
/// # Errors
/// As for [`Shader::from_naga`] and [`Shader::optimize_to_naga`].
pub fn optimize_naga(module: naga::Module, options: &Options) -> Result<Output<naga::Module>, Error> {
    Shader::from_naga(module)?.optimize_to_naga(options, &mut |_| {})
}

/// An optimised shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output<T> {
    /// The text or the module.
    pub code: T,
    /// What the user should be told. It is empty when all went as asked.
    pub notices: Vec<Notice>,
    /// For WGSL text, what has become of the name of each entry point, override and binding, and of their structs. A
    /// member is listed as `Struct.member`.
    pub names: BTreeMap<String, String>,
}

/// How WGSL text is written. Other outputs ignore it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WgslOptions {
    /// Minifying keeps the names of bindings, and of the structs and members that they and entry points have.
    pub keep_names: bool,
    /// Leaves out the bindings that no entry point of the input uses.
    pub drop_unused_bindings: bool,
    /// Leaves out `enable subgroups;`, which browsers need and wgpu refuses, and `requires`.
    pub for_wgpu: bool,
}

/// A language to write. None of them gains bounds checks or loop counters: those are its consumer's to add.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Text<'a> {
    /// WGSL, with the names that the input had.
    Wgsl,
    /// WGSL with short names and no spare characters. Entry points and overrides keep their names.
    MinifiedWgsl,
    /// Metal Shading Language 3.1.
    Msl,
    /// HLSL, for shader models up to 6.6.
    Hlsl,
    /// GLSL 4.60, for OpenGL.
    Glsl {
        /// The entry point to write. It is needed if there are several.
        entry_point: Option<&'a str>,
    },
}

/// A shader in any language that Planish reads.
#[derive(Clone, Debug)]
pub struct Shader {
    form: Form,
    /// Whether SPIR-V that is made from it has wgpu's bounds checks and loop counters.
    checks: bool,
    wgsl: WgslOptions,
}

#[derive(Clone, Debug)]
enum Form {
    Spirv(Vec<u32>),
    Ir(Box<Module>),
    Naga(Box<Source>),
}

impl Shader {
    /// Reads source text: UTF-8, or UTF-16 after a byte order mark. Diagnostics name the file as `path`.
    ///
    /// # Errors
    /// [`Error::Source`], with naga's diagnostics.
    pub fn parse(text: impl AsRef<[u8]>, language: Language, path: &str) -> Result<Shader, Error> {
        let source = Source::parse(text.as_ref(), language, path).map_err(failed("naga"))?;
        Ok(Shader::of(Form::Naga(source.into())))
    }

    /// Takes one of naga's modules, which has WGSL's meaning.
    ///
    /// # Errors
    /// [`Error::Source`] if it is not valid.
    pub fn from_naga(module: naga::Module) -> Result<Shader, Error> {
        Ok(Shader::of(Form::Naga(Source::new(module).map_err(failed("naga"))?.into())))
    }

    /// Takes SPIR-V, in either byte order.
    pub fn from_spirv(words: Vec<u32>) -> Shader {
        Shader::of(Form::Spirv(words))
    }

    /// Takes a module of Planish's [IR](crate::ir), which has SPIR-V's meaning.
    pub fn from_ir(module: Module) -> Shader {
        Shader::of(Form::Ir(module.into()))
    }

    fn of(form: Form) -> Shader {
        Shader { form, checks: true, wgsl: WgslOptions::default() }
    }

    /// Chooses how any WGSL text that is made from this is written.
    #[must_use]
    pub fn with_wgsl_options(self, wgsl: WgslOptions) -> Shader {
        Shader { wgsl, ..self }
    }

    /// Leaves wgpu's bounds checks and loop counters out of any SPIR-V that is made from this.
    #[must_use]
    pub fn unchecked(self) -> Shader {
        Shader { checks: false, ..self }
    }

    /// The shader as SPIR-V, unoptimised. Overrides become specialisation constants.
    ///
    /// # Errors
    /// [`Error::Inexpressible`] if it uses something that SPIR-V lacks.
    pub fn into_spirv(self) -> Result<Vec<u32>, Error> {
        match self.form {
            Form::Spirv(words) => Ok(words),
            Form::Ir(module) => ir::write(*module, &Options { steps: Vec::new(), ..Options::default() }),
            Form::Naga(source) => source.to_spirv(self.checks).map_err(failed("SPIR-V")),
        }
    }

    /// As [`optimize_observed`](crate::optimize_observed), on the shader's SPIR-V.
    ///
    /// # Errors
    /// As for that and for [`into_spirv`](Shader::into_spirv).
    pub fn optimize_to_spirv(
        mut self,
        options: &Options,
        observer: &mut dyn FnMut(Stage<'_>),
    ) -> Result<Optimized, Error> {
        if let Form::Ir(module) = self.form {
            observer(Stage::after("read", &module));
            let words = Schedule::of(options).run(run::Form::Ir(*module), observer)?;
            check_target(&words, options)?;
            return Ok(Optimized::new(words, options));
        }
        let options = self.fix_overrides(options)?;
        crate::optimize_observed(&self.into_spirv()?, &options, observer)
    }

    /// Optimises the shader and writes it as text. `observer` is as for
    /// [`optimize_observed`](crate::optimize_observed).
    ///
    /// Source that Planish cannot optimise comes out unoptimised, with a [`Notice`].
    ///
    /// # Errors
    /// [`Error::Inexpressible`] if the language lacks something that the shader uses, [`Error::Spec`] if
    /// [`Options::specs`] do not suit it, and [`Error::Change`] for a change that only SPIR-V can have.
    pub fn optimize_to_text(
        self,
        text: Text,
        options: &Options,
        observer: &mut dyn FnMut(Stage<'_>),
    ) -> Result<Output<String>, Error> {
        let (language, target, names) = match text {
            Text::Wgsl => ("WGSL", Target::Wgsl, Names::All),
            Text::MinifiedWgsl => ("WGSL", Target::Wgsl, Names::None),
            Text::Msl => ("naga's MSL", Target::Msl, Names::Shared),
            Text::Hlsl => ("naga's HLSL", Target::Hlsl, Names::Shared),
            Text::Glsl { .. } => ("naga's GLSL", Target::Glsl, Names::Shared),
        };
        let destination = Destination { language, target, names };
        let WgslOptions { keep_names, drop_unused_bindings, for_wgpu } = self.wgsl;
        let style = Style { minify: text == Text::MinifiedWgsl, keep_names, drop_unused_bindings, for_wgpu };
        let (Printed { text: code, names, only_wgpu }, mut notices) =
            self.lower(destination, options, observer, |mut source| {
                let text = match text {
                    Text::Wgsl | Text::MinifiedWgsl => return source.to_wgsl(style),
                    Text::Msl => source.to_msl()?,
                    Text::Hlsl => source.to_hlsl()?,
                    Text::Glsl { entry_point } => {
                        if let Some(name) = entry_point {
                            source.keep_entry_point(name)?;
                        }
                        source.to_glsl()?
                    }
                };
                Ok(Printed { text, ..Printed::default() })
            })?;
        if !only_wgpu.is_empty() {
            notices.push(Notice::OnlyWgpu { features: only_wgpu });
        }
        Ok(Output { code, notices, names })
    }

    /// As [`optimize_to_text`](Shader::optimize_to_text), but gives a valid module of naga's.
    ///
    /// # Errors
    /// As for that.
    pub fn optimize_to_naga(
        self,
        options: &Options,
        observer: &mut dyn FnMut(Stage<'_>),
    ) -> Result<Output<naga::Module>, Error> {
        let destination = Destination { language: "naga", names: Names::Shared, target: Target::Wgsl };
        let (code, notices) = self.lower(destination, options, observer, |source| Ok(source.into_module()))?;
        Ok(Output { code, notices, names: BTreeMap::new() })
    }

    /// Gives a source's overrides the values in `options`, and returns what is left to do.
    fn fix_overrides<'a>(&mut self, options: &'a Options) -> Result<Cow<'a, Options>, Error> {
        match &mut self.form {
            Form::Naga(source) if !options.specs.is_empty() => {
                let values = SpecConstants::of(&source.overrides()).resolve(&options.specs)?;
                source.fix_overrides(&values).map_err(failed("naga"))?;
                Ok(Cow::Owned(Options { specs: Vec::new(), ..options.clone() }))
            }
            _ => Ok(Cow::Borrowed(options)),
        }
    }
}

/// Converts the errors of naga's side, for an output in this language.
fn failed(language: &'static str) -> impl Fn(planish_naga::Error) -> Error {
    move |error| match error {
        planish_naga::Error::Invalid(diagnostics) => Error::Source { diagnostics },
        planish_naga::Error::Internal(cause) => Error::Internal { cause },
        planish_naga::Error::Lacks(feature) | planish_naga::Error::Needs(feature) => {
            Error::Inexpressible { language, feature }
        }
    }
}
