//! Parsing and validating source text, with naga's diagnostics.

use std::borrow::Cow;

use naga::Module;

use crate::dialect::{self, Read};
use crate::error::{Error, Result, unpanicked, with_causes};
use crate::source::Directives;
use crate::validation::validate;
use crate::{Source, overrides};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Wgsl,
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
