//! Finding a batch's inputs and giving each an output of its own, before anything is written.

use std::cell::LazyCell;
use std::collections::hash_map::Entry;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::job::Job;
use crate::files::{Destination, cannot_read, cannot_write, folder_of};
use crate::languages::Languages;

struct Input {
    path: PathBuf,
    size: u64,
    /// Its output, relative to the output folder.
    name: PathBuf,
}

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
        search(argument, &real_out_dir, languages, &mut found);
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

/// Adds the file that `argument` names, or the files under it that have the extension of the inputs, in order of name.
fn search(argument: &Path, real_out_dir: &Path, languages: &Languages, found: &mut Vec<Result<Input>>) {
    match (fs::metadata(argument), argument.file_name()) {
        (Err(error), _) => return found.push(Err(error).context(cannot_read(argument))),
        (Ok(entry), Some(name)) if !entry.is_dir() => {
            return found.push(Ok(Input { path: argument.to_owned(), size: entry.len(), name: name.into() }));
        }
        _ => {}
    }
    // An output folder inside the searched one holds the results of an earlier run.
    let is_out_dir = |entry: &walkdir::DirEntry| {
        entry.file_type().is_dir() && fs::canonicalize(entry.path()).is_ok_and(|real| real == real_out_dir)
    };
    let walk = WalkDir::new(argument).min_depth(1).sort_by_file_name().into_iter().filter_entry(|e| !is_out_dir(e));
    let (extension, before) = (languages.input_extension(), found.len());
    for entry in walk {
        match entry {
            Ok(entry) if entry.file_type().is_dir() || entry.path().extension() != Some(extension.as_ref()) => {}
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
    if found.len() == before {
        found.push(Err(anyhow!("{}: there is no *.{extension} file in this folder", argument.display())));
    }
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
