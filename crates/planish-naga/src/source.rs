//! Parsing and validating source text, with naga's diagnostics.

use std::borrow::Cow;

use naga::valid::{
    Capabilities, EntryPointError, ModuleInfo, ValidationError, ValidationFlags, Validator, VaryingError,
};
use naga::{Module, WithSpan};

use crate::dialect::{self, Directives, Read};
use crate::error::{Error, Result, unpanicked, with_causes};
use crate::overrides;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Wgsl,
}

/// A valid module of naga's.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) module: Module,
    pub(crate) info: ModuleInfo,
    /// The specialisation id of each override. Fixing one leaves the others' as they were.
    pub(crate) spec_ids: Vec<u32>,
    pub(crate) directives: Directives,
    /// Its WGSL, if that uses something that Planish cannot print.
    pub(crate) verbatim: Option<String>,
}

impl Source {
    /// Reads a file's contents, in UTF-8 or, after a byte order mark, UTF-16. Diagnostics name `path`.
    pub fn parse(bytes: &[u8], language: Language, path: &str) -> Result<Source> {
        let Language::Wgsl = language;
        let text = decode(bytes).map_err(|line| Error::Invalid(format!("line {line} is not UTF-8")))?;
        let unreadable = |diagnostics: &str| {
            Error::Invalid(format!(
                "naga cannot read this WGSL: {}",
                diagnostics.trim_start_matches("error: ").trim_end()
            ))
        };
        let read = unpanicked(|| dialect::read(&text, path)).and_then(|read| read);
        let Read { module, info, directives } = read.map_err(|diagnostics| unreadable(&diagnostics))?;
        let is_exotic = crate::import::exotic_feature(&module).is_some();
        let verbatim = is_exotic.then(|| text.into_owned());
        Ok(Source { spec_ids: overrides::spec_ids(&module), module, info, directives, verbatim })
    }

    pub fn new(module: Module) -> Result<Source> {
        let info = unpanicked(|| validate(&module).map_err(|error| with_causes(error.as_inner())));
        let (info, directives) = (info.and_then(|info| info).map_err(Error::Invalid)?, Directives::default());
        Ok(Source { spec_ids: overrides::spec_ids(&module), module, info, directives, verbatim: None })
    }

    pub fn into_module(mut self) -> Module {
        overrides::name_those_in_use(&mut self.module);
        self.module
    }
}

pub type Validated = std::result::Result<ModuleInfo, Box<WithSpan<ValidationError>>>;

/// Browsers allow the ids of subgroups in a workgroup of any shape, and naga only in a row. Nothing in the result
/// depends on the shape.
pub fn validate(module: &Module) -> Validated {
    validate_for_wgpu(module).or_else(|error| {
        let ValidationError::EntryPoint {
            source: EntryPointError::Argument(_, VaryingError::InvalidMultiDimensionalSubgroupBuiltIn),
            ..
        } = error.as_inner()
        else {
            return Err(error);
        };
        let mut in_rows = module.clone();
        for entry in &mut in_rows.entry_points {
            entry.workgroup_size[1..].iter_mut().for_each(|size| *size = (*size).min(1));
        }
        validate_for_wgpu(&in_rows)
    })
}

pub fn validate_for_wgpu(module: &Module) -> Validated {
    Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module)
}

/// The text without a byte order mark, and with `\n` for each `\r\n`. The error is a line number.
fn decode(bytes: &[u8]) -> std::result::Result<Cow<'_, str>, usize> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        return Err(1 + text
            .chars()
            .take_while(|&it| it != char::REPLACEMENT_CHARACTER)
            .filter(|&it| it == '\n')
            .count());
    }
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text })
}
