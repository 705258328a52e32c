//! Times each operation of planish-ops beside its peers, checks every result, and prints Markdown tables.
//!
//! The `catalogue` has the problems and Planish's way to solve each. `peers` has the other ways, `timing` times
//! them all alike, and `report` makes the tables.

#[path = "../../../crates/planish-ops/examples/operations/catalogue/mod.rs"]
mod catalogue;
mod peers;
mod report;
mod timing;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use planish_gpu::{Device, DeviceKind};
use planish_ops::{Target, Tuning};

use catalogue::{Case, Entry};
use peers::{Library, Peer};
use report::Row;
use timing::{Clock, Outcome, Timer};

/// Times planish-ops beside its peers on the best device, or on the one that PLANISH_DEVICE names.
#[derive(Parser)]
struct Arguments {
    /// The operations or families to time [default: all]
    operations: Vec<String>,
    /// The number of elements, such as 1000000 or 2^20 [default: 2^28 on a discrete GPU, else 2^24]
    #[arg(long, value_parser = parse_length)]
    len: Option<u32>,
    /// The peers, with commas between them; none if it is left empty [default: all that suit the device]
    #[arg(long, value_delimiter = ',', num_args = 0..=1)]
    peers: Option<Vec<Library>>,
    /// The clock for the tables
    #[arg(long, default_value = "wall")]
    clock: Clock,
    /// Gives Planish's kernels the shapes for a GPU, whatever the device
    #[arg(long)]
    as_gpu: bool,
}

fn parse_length(text: &str) -> Result<u32> {
    let len = match text.strip_prefix("2^") {
        Some(power) => 2u32.checked_pow(power.parse()?).context("it must be less than 2^32")?,
        None => text.parse()?,
    };
    ensure!(len >= catalogue::SHORTEST, "it must be at least {}", catalogue::SHORTEST);
    Ok(len)
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let entries = catalogue::select(&arguments.operations)?;
    let device = Device::best()?;
    let len = arguments.len.unwrap_or(if device.info().kind == DeviceKind::Gpu { 1 << 28 } else { 1 << 24 });
    let longest = (device.info().buffer_bytes / 4).min(1 << 30);
    ensure!(u64::from(len) <= longest, "--len can be at most {longest} on {device}");
    let libraries = arguments.peers.unwrap_or_else(|| Library::suited_to(device.info()));
    let sees_all = arguments.clock == Clock::Wall || !libraries.iter().any(|library| library.is_process());
    ensure!(sees_all, "--clock cpu cannot time PyTorch or CUB, which are other processes");
    let tuning = if arguments.as_gpu { Tuning::new(Target::Gpu) } else { Tuning::of(&device) };
    let peers: Vec<Peer> = libraries.into_iter().map(|library| library.open(&device)).collect();
    let timer = Timer { clock: arguments.clock };

    let mut rows = Vec::new();
    for entry in &entries {
        let race = |len| tuning.scope(|| race(entry, &device, len, &peers, &timer)).context(entry.name);
        let row = race(len)?;
        // The input may have been too large for a peer, so it gets a second chance.
        let has_failure = row.peers.iter().any(|outcome| matches!(outcome, Some(Outcome::Failed(_))));
        rows.push(row);
        if has_failure && len / 4 >= catalogue::SHORTEST {
            rows.push(race(len / 4)?);
        }
    }
    report::print(device.info(), arguments.clock, len, &peers, &rows);
    ensure!(rows.iter().all(|row| row.planish.seconds().is_some()), "an operation of Planish's failed");
    Ok(())
}

fn race(entry: &Entry, device: &Device, len: u32, peers: &[Peer], timer: &Timer) -> Result<Row> {
    let Case { size, inputs, expected, run } = (entry.prepare)(device, len as usize)?;
    let planish = timer.measure(&format!("{}, Planish", entry.name), &expected, || Ok(run));
    device.trim()?;
    let best_way = |peer: &Peer| {
        let ways = peer.ways.iter().filter(|way| way.operation == entry.name);
        let outcomes = ways.map(|way| {
            let label = format!("{}, {} {}", entry.name, peer.library, way.variant);
            timer.measure(label.trim_end(), &expected, || (way.prepare)(&inputs))
        });
        outcomes.reduce(Outcome::better)
    };
    Ok(Row { name: entry.name, size, planish, peers: peers.iter().map(best_way).collect() })
}
