//! The file of `-Oconfig=FILE`: flags between white space, and comments from `#` to the end of the line.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::files::cannot_read;

pub const FLAG: &str = "-Oconfig=";

pub fn read(path: &Path) -> Result<Vec<String>> {
    let bytes = fs::read(path).with_context(|| cannot_read(path))?;
    // A byte order mark may make it UTF-16, which is what Windows PowerShell's `>` writes.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let mut flags = Vec::new();
    for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        let place = || format!("{}:{}", path.display(), index + 1);
        let words = split(line).with_context(|| format!("{}: a quotation mark is not closed", place()))?;
        let nests = words.iter().any(|word| word.starts_with(FLAG));
        ensure!(!nests, "{}: {FLAG} may not be used inside the configuration file", place());
        flags.extend(words);
    }
    Ok(flags)
}

/// The words of a line. Double quotes keep spaces within a word, and a backslash is itself, as in a Windows path.
fn split(line: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    for character in line.chars() {
        match character {
            '#' if word.is_none() => break,
            '"' => {
                is_quoted = !is_quoted;
                word.get_or_insert_default();
            }
            _ if character.is_whitespace() && !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    if is_quoted { None } else { Some(words) }
}
