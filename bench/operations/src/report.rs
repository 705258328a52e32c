//! The Markdown tables of docs/operations.md.

use planish_gpu::{DeviceKind, Info};

use crate::peers::{Library, Peer};
use crate::timing::{Clock, Outcome};

pub struct Row {
    pub name: &'static str,
    pub size: String,
    pub planish: Outcome,
    /// One for each peer, if it has the operation.
    pub peers: Vec<Option<Outcome>>,
}

/// What an operation's speed is held against on a GPU.
enum Yardstick {
    /// The fastest copy, by anyone. A copy crosses memory twice, and the operation this many times.
    Copy {
        crossings: f64,
    },
    Peer(Library),
}

/// The operation, what it is held against, and the share of that speed which it should reach.
const GOALS: [(&str, &str, Yardstick, f64); 5] = [
    ("sum", "copy bandwidth", Yardstick::Copy { crossings: 1.0 }, 0.9),
    ("exclusive scan", "copy bandwidth", Yardstick::Copy { crossings: 2.0 }, 0.8),
    ("sort", "CUB", Yardstick::Peer(Library::Cub), 0.7),
    ("fused sum of (a - b)²", "PyTorch, eager", Yardstick::Peer(Library::Pytorch), 2.0),
    ("matrix product", "cuBLAS without TF32, through PyTorch", Yardstick::Peer(Library::Pytorch), 0.6),
];

pub fn print(device: &Info, clock: Clock, len: u32, peers: &[Peer], rows: &[Row]) {
    let clock = match clock {
        Clock::Wall => "wall-clock",
        Clock::Cpu => "CPU",
    };
    println!("{device}, {}. Milliseconds of {clock} time.", device.driver);
    if let Some(seconds) = fastest_copy(rows) {
        println!("The fastest copy reads and writes {} GB/s in all.", figure(f64::from(len) * 8e-9 / seconds));
    }
    let (raced, alone): (Vec<&Row>, Vec<&Row>) = rows.iter().partition(|row| row.peers.iter().any(Option::is_some));

    let names = peers.iter().map(|peer| peer.library.to_string());
    let header = ["operation", "size", "Planish"].map(String::from).into_iter().chain(names);
    table(header.chain(["speed-up".into()]), raced.iter().map(|row| beside_peers(row)));
    table(["operation", "size", "Planish"].map(String::from), alone.iter().map(|row| row.cells().to_vec()));
    if device.kind < DeviceKind::Cpu {
        let header = ["operation", "against", "share", "goal"].map(String::from);
        table(header, GOALS.iter().map(|goal| against_goal(goal, peers, rows)));
    }
    print_failures(peers, rows);
}

impl Row {
    fn cells(&self) -> [String; 3] {
        [self.name.into(), self.size.clone(), cell(&self.planish)]
    }

    fn fastest_peer(&self) -> Option<f64> {
        self.peers.iter().flatten().filter_map(Outcome::seconds).reduce(f64::min)
    }
}

fn fastest_copy(rows: &[Row]) -> Option<f64> {
    let copy = rows.iter().find(|row| row.name == "copy")?;
    copy.fastest_peer().into_iter().chain(copy.planish.seconds()).reduce(f64::min)
}

fn beside_peers(row: &Row) -> Vec<String> {
    let peers = row.peers.iter().map(|outcome| outcome.as_ref().map(cell).unwrap_or_default());
    let speed_up = row.fastest_peer().zip(row.planish.seconds()).map(|(theirs, ours)| figure(theirs / ours));
    row.cells().into_iter().chain(peers).chain([speed_up.unwrap_or_default()]).collect()
}

fn against_goal(goal: &(&str, &str, Yardstick, f64), peers: &[Peer], rows: &[Row]) -> Vec<String> {
    let (name, against, yardstick, wanted) = goal;
    let row = |name: &str| rows.iter().find(|row| row.name == name);
    let share = || {
        let theirs = match yardstick {
            Yardstick::Copy { crossings } => fastest_copy(rows)? * crossings / 2.0,
            Yardstick::Peer(library) => {
                row(name)?.peers[peers.iter().position(|peer| peer.library == *library)?].as_ref()?.seconds()?
            }
        };
        Some(theirs / row(name)?.planish.seconds()?)
    };
    vec![name.to_string(), against.to_string(), share().map_or("not measured".into(), figure), wanted.to_string()]
}

fn print_failures(peers: &[Peer], rows: &[Row]) {
    let mut lines: Vec<String> = Vec::new();
    lines.extend(peers.iter().filter_map(|peer| Some(format!("{}: {}", peer.library, peer.failure.as_ref()?))));
    for row in rows {
        let theirs =
            peers.iter().zip(&row.peers).filter_map(|(peer, it)| Some((peer.library.to_string(), it.as_ref()?)));
        for (who, outcome) in [("Planish".into(), &row.planish)].into_iter().chain(theirs) {
            if let Outcome::Wrong(cause) | Outcome::Failed(cause) = outcome {
                lines.push(format!("{who}, {}: {cause}", row.name));
            }
        }
    }
    if !lines.is_empty() {
        println!("\n- {}", lines.join("\n- "));
    }
}

fn cell(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Right(seconds) => figure(seconds * 1e3),
        Outcome::Wrong(_) => "wrong".into(),
        Outcome::Failed(_) => "failed".into(),
    }
}

/// At least three significant digits.
fn figure(value: f64) -> String {
    format!("{value:.0$}", (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize)
}

/// Prints nothing if there are no rows.
fn table(header: impl IntoIterator<Item = String>, rows: impl Iterator<Item = Vec<String>>) {
    let (header, rows) = (Vec::from_iter(header), Vec::from_iter(rows));
    if !rows.is_empty() {
        println!();
        let rule = vec!["---".into(); header.len()];
        [header, rule].iter().chain(&rows).for_each(|cells| println!("| {} |", cells.join(" | ")));
    }
}
