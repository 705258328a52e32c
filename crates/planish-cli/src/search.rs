//! Finds the inputs of a batch.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use walkdir::{DirEntry, WalkDir};

use crate::files::cannot_read;

pub struct Input {
    pub path: PathBuf,
    pub size: u64,
    /// Its path below the folder that was searched.
    pub name: PathBuf,
}

/// What a search does with symbolic links to folders.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    Followed,
    Skipped,
}

/// The file that `argument` names, or the files under it that have one of the extensions, in order of name. It does not
/// enter `results`, the canonical path of a folder that may lie inside.
pub fn search(argument: &Path, extensions: &[&str], results: &Path, links: Links) -> Vec<Result<Input>> {
    match (fs::metadata(argument), argument.file_name()) {
        (Err(error), _) => return vec![Err(error).context(cannot_read(argument))],
        (Ok(entry), Some(name)) if !entry.is_dir() => {
            return vec![Ok(Input { path: argument.to_owned(), size: entry.len(), name: name.into() })];
        }
        _ => {}
    }
    let holds_results = |entry: &DirEntry| {
        entry.file_type().is_dir() && fs::canonicalize(entry.path()).is_ok_and(|real| real == results)
    };
    let is_wanted = |path: &Path| path.extension().is_some_and(|own| extensions.iter().any(|&wanted| own == wanted));
    let mut found = Vec::new();
    let walk = WalkDir::new(argument).min_depth(1).follow_links(links == Links::Followed).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(|entry| !holds_results(entry)) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() || !is_wanted(entry.path()) => {}
            Ok(entry) => {
                let name = entry.path().strip_prefix(argument).map(Path::to_owned);
                let size = fs::metadata(entry.path()).map_or(0, |file| file.len());
                found.push(name.map(|name| Input { path: entry.into_path(), size, name }).map_err(Into::into));
            }
            Err(error) => {
                let context = cannot_read(error.path().unwrap_or(argument));
                found.push(Err(
                    anyhow!(error.io_error().map_or(error.to_string(), ToString::to_string)).context(context)
                ));
            }
        }
    }
    if found.is_empty() {
        found.push(Err(anyhow!(
            "{}: there is no *.{} file in this folder",
            argument.display(),
            extensions.join(" or *.")
        )));
    }
    found
}
