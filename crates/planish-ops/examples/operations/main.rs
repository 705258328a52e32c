//! Runs each operation once on the best device, checks it against the CPU, and prints a table.
//!
//! `cargo run --release --example operations [OPERATION or FAMILY]...`. The files of `catalogue` show each in use.

mod catalogue;

use std::time::Instant;

use anyhow::{Result, ensure};
use planish_gpu::{Device, DeviceKind};

use catalogue::Entry;

fn main() -> Result<()> {
    let entries = catalogue::select(&Vec::from_iter(std::env::args().skip(1)))?;
    let device = Device::best()?;
    let len = if device.info().kind == DeviceKind::Interpreter { catalogue::SHORTEST } else { 1 << 20 };
    println!("{device}\nEach time includes building the operation's kernels, which a second call does not repeat.\n");
    println!("{:<16} {:<26} {:<24} {:>8}  result", "family", "operation", "size", "ms");
    let mut failures = 0;
    for entry in &entries {
        print!("{:<16} {:<26} ", entry.family, entry.name);
        match run(entry, &device, len as usize) {
            Ok((size, milliseconds)) => println!("{size:<24} {milliseconds:>8.1}  right"),
            Err(error) => {
                println!("FAILED: {error:#}");
                failures += 1;
            }
        }
    }
    ensure!(failures == 0, "{failures} of {} operations failed", entries.len());
    Ok(())
}

fn run(entry: &Entry, device: &Device, len: usize) -> Result<(String, f64)> {
    let mut case = (entry.prepare)(device, len)?;
    let start = Instant::now();
    case.run.start()?;
    case.run.wait()?;
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    case.expected.check(&case.run.outputs()?)?;
    Ok((case.size, milliseconds))
}

#[cfg(test)]
mod tests {
    use super::catalogue::{SHORTEST, about, entries, exactly, select};
    use super::*;

    #[test]
    fn each_operation_is_right() -> Result<()> {
        let device = Device::named("lavapipe")?;
        for entry in entries() {
            anyhow::Context::context(run(&entry, &device, SHORTEST as usize + 3), entry.name)?;
        }
        Ok(())
    }

    #[test]
    fn a_wrong_result_is_found() {
        let pair = exactly(&[1u32, 2]).and(&[3u32]);
        assert!(pair.check(&[vec![1, 2], vec![3]]).is_ok());
        for wrong in [vec![vec![1, 2], vec![4]], vec![vec![1], vec![3]], vec![vec![1, 2]]] {
            assert!(pair.check(&wrong).is_err());
        }
        let passes = |found: f32| about([100.0]).check(&[vec![found.to_bits()]]).is_ok();
        assert_eq!([100.001, 100.1, f32::NAN].map(passes), [true, false, false]);
    }

    #[test]
    fn entries_are_chosen_by_name_or_family() -> Result<()> {
        let chosen = select(&["count".into(), "sum".into()])?;
        assert_eq!(Vec::from_iter(chosen.iter().map(|entry| entry.name)), ["sum", "histogram"]);
        assert!(select(&["summ".into()]).is_err());
        Ok(())
    }
}
