//! Reading modules, and writing them so that a failure loses nothing.

use std::fs::{self, OpenOptions, Permissions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call an input.
pub fn input_name(path: &Path) -> String {
    if is_standard_stream(path) { "standard input".into() } else { path.display().to_string() }
}

/// What a message says when `output` cannot be written.
pub fn cannot_write(output: &Path) -> String {
    if is_standard_stream(output) {
        "cannot write standard output".into()
    } else {
        format!("{}: cannot write", output.display())
    }
}

pub fn cannot_read(input: &Path) -> String {
    format!("{}: cannot read", input_name(input))
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let bytes = if is_standard_stream(path) {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        fs::read(path)
    };
    bytes.with_context(|| cannot_read(path))
}

/// What an output path leads to, once symbolic links have been followed.
pub enum Destination {
    StandardOutput,
    /// Something that is written in place because it cannot be replaced, such as a device or a pipe.
    Stream(PathBuf),
    /// A file that the caller has opened for us, as in `-o /dev/fd/3`. It is written where and how they chose.
    #[cfg(unix)]
    Descriptor(std::os::fd::RawFd),
    /// A file that another process has open, as in `-o /proc/123/fd/3`. It is appended to.
    OpenElsewhere(PathBuf),
    NewFile(PathBuf),
    ExistingFile(PathBuf, Permissions),
}

impl Destination {
    pub fn of(path: &Path) -> Result<Destination> {
        if is_standard_stream(path) {
            return Ok(Destination::StandardOutput);
        }
        Destination::resolve(path).with_context(|| cannot_write(path))
    }

    /// A link gives a canonical path. Any other path is kept as it is, at the cost of one system call.
    pub fn resolve(path: &Path) -> io::Result<Destination> {
        #[cfg(unix)]
        if let Some(descriptor) = descriptor_named(path) {
            return Ok(Destination::Descriptor(descriptor));
        }
        match fs::symlink_metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Destination::NewFile(path.to_owned())),
            Err(error) => Err(error),
            Ok(entry) if entry.is_file() => Ok(Destination::ExistingFile(path.to_owned(), entry.permissions())),
            Ok(entry) if entry.is_symlink() => Destination::follow(path),
            Ok(_) => Ok(Destination::Stream(path.to_owned())),
        }
    }

    /// Takes one step at a time, since a link on the way may name a descriptor, as `/dev/stdout` does.
    fn follow(link: &Path) -> io::Result<Destination> {
        match fs::metadata(link) {
            // A loop of links fails here, which bounds the recursion.
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            Ok(target) if !target.is_file() => return Ok(Destination::Stream(link.to_owned())),
            // The target of a link under /proc need not be a path, as when the file has been deleted.
            Ok(_) if fs::canonicalize(folder_of(link))?.starts_with("/proc") => {
                return Ok(Destination::OpenElsewhere(link.to_owned()));
            }
            _ => {}
        }
        let target = folder_of(link).join(fs::read_link(link)?);
        let name = target.file_name().ok_or(ErrorKind::NotFound)?;
        Destination::resolve(&fs::canonicalize(folder_of(&target))?.join(name))
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Destination::StandardOutput => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Destination::Stream(path) => OpenOptions::new().write(true).open(path)?.write_all(bytes),
            #[cfg(unix)]
            Destination::Descriptor(descriptor) => {
                filedescriptor::FileDescriptor::dup(descriptor).map_err(io::Error::other)?.write_all(bytes)
            }
            Destination::OpenElsewhere(path) => OpenOptions::new().append(true).open(path)?.write_all(bytes),
            Destination::NewFile(path) => replace(path, bytes, None),
            Destination::ExistingFile(path, permissions) => {
                // A rename would get round the file's own protection, so ask for the right to write it.
                OpenOptions::new().write(true).open(path)?;
                replace(path, bytes, Some(permissions))
            }
        }
    }
}

/// The descriptor of this process that a path such as `/dev/fd/3` or `/proc/self/fd/3` stands for.
#[cfg(unix)]
fn descriptor_named(path: &Path) -> Option<std::os::fd::RawFd> {
    let number = path.file_name()?.to_str()?.parse().ok().filter(|&number| number >= 0)?;
    if same_file::is_same_file(folder_of(path), "/dev/fd").ok()? { Some(number) } else { None }
}

/// Writes a temporary file beside `path` and renames it, so `path` is either as it was or complete.
fn replace(path: &Path, bytes: &[u8], permissions: Option<&Permissions>) -> io::Result<()> {
    let _deferred = crate::interrupts::defer();
    // By default `tempfile` creates a file with mode 0600, whatever the umask says.
    let create = |temporary: &Path| fs::File::create_new(temporary);
    let mut file = tempfile::Builder::new().prefix(".planish").make_in(folder_of(path), create)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions.clone())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
