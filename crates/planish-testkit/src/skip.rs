//! Saying that a test could not run.

use std::io::Write;
use std::panic::Location;

/// Reports that the calling test, or a part of it, cannot run on this machine. The test then passes.
#[track_caller]
pub fn skipped(reason: &str) {
    let line = format!(
        "\nskipped: {} ({}): {reason}\n",
        std::thread::current().name().unwrap_or("a test"),
        Location::caller()
    );
    // The harness captures `eprintln!` and drops it when the test passes, but it does not see a direct write.
    std::io::stderr().write_all(line.as_bytes()).expect("standard error is open");
}
