//! Holds back the signals that end the process while a temporary file exists, so that none is left behind.

use std::sync::{PoisonError, RwLock, RwLockReadGuard};

static WRITING: RwLock<()> = RwLock::new(());

/// No interrupt takes effect until the result is dropped.
pub fn defer() -> RwLockReadGuard<'static, ()> {
    WRITING.read().unwrap_or_else(PoisonError::into_inner)
}

/// Has one thread take every interrupt. Call it before any other starts, since threads inherit what is blocked.
#[cfg(unix)]
pub fn watch() -> std::io::Result<()> {
    use nix::sys::signal::{SigSet, Signal, raise};

    let interrupts = SigSet::from_iter([Signal::SIGHUP, Signal::SIGINT, Signal::SIGQUIT, Signal::SIGTERM]);
    let deliver = move || -> nix::Result<()> {
        loop {
            let signal = interrupts.wait()?;
            let _all_written = WRITING.write();
            // Raise it again with no handler, so the parent sees the signal, and one that is ignored stays ignored.
            interrupts.thread_unblock()?;
            raise(signal)?;
            interrupts.thread_block()?;
        }
    };
    // Passing the limit on a file's size is then an error of the write.
    (interrupts | Signal::SIGXFSZ).thread_block()?;
    if std::thread::Builder::new().spawn(deliver).is_err() {
        interrupts.thread_unblock()?;
    }
    Ok(())
}
