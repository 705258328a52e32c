//! Shaders in other languages than SPIR-V, through [`naga`].

use planish_naga::Source;
pub use planish_naga::{Language, naga};

use crate::Error;

/// A shader in any language that Planish reads.
#[derive(Clone, Debug)]
pub struct Shader {
    form: Form,
    /// Whether SPIR-V that is made from it has wgpu's bounds checks and loop counters.
    checks: bool,
}

#[derive(Clone, Debug)]
enum Form {
    Spirv(Vec<u32>),
    Naga(Box<Source>),
}

impl Shader {
    /// Reads source text: UTF-8, or UTF-16 after a byte order mark. Diagnostics name the file as `path`.
    ///
    /// # Errors
    /// [`Error::Source`], with naga's diagnostics.
    pub fn parse(text: impl AsRef<[u8]>, language: Language, path: &str) -> Result<Shader, Error> {
        let source = Source::parse(text.as_ref(), language, path).map_err(failed("naga"))?;
        Ok(Shader { form: Form::Naga(source.into()), checks: language == Language::Wgsl })
    }

    /// Takes SPIR-V, in either byte order.
    pub fn from_spirv(words: Vec<u32>) -> Shader {
        Shader { form: Form::Spirv(words), checks: false }
    }

    /// The shader as SPIR-V, unoptimised. Overrides become specialisation constants.
    ///
    /// # Errors
    /// [`Error::Inexpressible`] if it uses something that SPIR-V lacks.
    pub fn into_spirv(self) -> Result<Vec<u32>, Error> {
        match self.form {
            Form::Spirv(words) => Ok(words),
            Form::Naga(source) => source.to_spirv(self.checks).map_err(failed("SPIR-V")),
        }
    }
}

fn failed(language: &'static str) -> impl Fn(planish_naga::Error) -> Error {
    move |error| match error {
        planish_naga::Error::Invalid(diagnostics) => Error::Source { diagnostics },
        planish_naga::Error::Lacks(feature) => Error::Inexpressible { language, feature },
    }
}
