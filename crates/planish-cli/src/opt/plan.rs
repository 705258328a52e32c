//! Finding a batch's inputs and giving each an output of its own, before anything is written.

use std::cell::LazyCell;
use std::collections::hash_map::Entry;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;

use super::job::Job;
use crate::files::{Destination, cannot_write, folder_of};
use crate::languages::Languages;
use crate::search::{Input, Links, search};

pub struct Planned {
    pub job: Job,
    /// Its input's size in bytes, or 0 if that is unknown.
    pub size: u64,
}

/// A job for each module that `arguments` name, or the reason why there is none.
pub fn plan(arguments: &[PathBuf], out_dir: &Path, languages: &Languages) -> Result<Vec<Result<Planned>>> {
    let mut folders = Folders::default();
    let real_out_dir = folders.create(out_dir).with_context(|| cannot_write(out_dir))?.real.clone();
    let mut found = Vec::with_capacity(arguments.len());
    for argument in arguments {
        found.extend(search(argument, &[&languages.input_extension()], &real_out_dir, Links::Skipped));
    }

    // Only an output that exists can be an input, so a batch into a fresh folder never pays for this.
    let paths: Vec<PathBuf> = found.iter().flatten().map(|input| input.path.clone()).collect();
    let real_inputs: LazyCell<FxHashMap<OsString, &PathBuf>, _> = LazyCell::new(|| {
        paths.iter().filter_map(|path| Some((identity(&fs::canonicalize(path).ok()?), path))).collect()
    });

    let mut writers: FxHashMap<OsString, PathBuf> = FxHashMap::default();
    writers.reserve(found.len());
    let mut assign = |Input { path: input, size, name }| -> Result<Option<Planned>> {
        let output = out_dir.join(languages.output_name(&input, name));
        languages.check(&output)?;
        let destination = folders.destination(&output).with_context(|| cannot_write(&output))?;
        if let Destination::NewFile(real) | Destination::ExistingFile(real, _) = &destination {
            let refusal = || format!("{}: not written to {}", input.display(), output.display());
            if let Destination::ExistingFile(..) = destination
                && let Some(other) = real_inputs.get(&identity(real))
            {
                ensure!(is_same_file(&input, other), "{}, which is another input", refusal());
            }
            match writers.entry(identity(real)) {
                Entry::Occupied(first) if is_same_file(&input, first.get()) => return Ok(None),
                Entry::Occupied(first) => bail!("{}, which is the output of {}", refusal(), first.get().display()),
                Entry::Vacant(free) => free.insert(input.clone()),
            };
        }
        Ok(Some(Planned { job: Job { input, output, destination }, size }))
    };
    Ok(found.into_iter().filter_map(|input| input.and_then(&mut assign).transpose()).collect())
}

/// The output folders that have been made.
#[derive(Default)]
struct Folders(FxHashMap<OsString, Folder>);

struct Folder {
    /// Its canonical path.
    real: PathBuf,
    was_empty: bool,
}

impl Folders {
    fn create(&mut self, folder: &Path) -> io::Result<&Folder> {
        if !self.0.contains_key(folder.as_os_str()) {
            fs::create_dir_all(folder)?;
            let was_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
            self.0.insert(folder.into(), Folder { real: fs::canonicalize(folder)?, was_empty });
        }
        Ok(&self.0[folder.as_os_str()])
    }

    /// Where `output` leads, as a canonical path.
    fn destination(&mut self, output: &Path) -> io::Result<Destination> {
        let folder = self.create(folder_of(output))?;
        let path = folder.real.join(output.file_name().unwrap_or_default());
        if folder.was_empty { Ok(Destination::NewFile(path)) } else { Destination::resolve(&path) }
    }
}

/// A key that is equal for two canonical paths of one file.
fn identity(real: &Path) -> OsString {
    let ignores_case = cfg!(any(windows, target_os = "macos"));
    if ignores_case { real.to_string_lossy().to_lowercase().into() } else { real.into() }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || same_file::is_same_file(a, b).unwrap_or(false)
}
