//! Differential testing on random shaders, with what is needed to start on each failure.

use std::fs;
use std::mem::discriminant;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use indicatif::ProgressBar;
use planish::{Goal, Options, Pass};
use planish_testkit::random::{Form, Source, Trial, Verdict, generate};
use planish_testkit::{Device, spirv_opt, to_bytes};

#[derive(clap::Args)]
pub struct Args {
    /// The seeds, from A up to but without B.
    #[arg(long, value_name = "A..B", value_parser = parse_range)]
    seeds: Range<u64>,
    /// Test spirv-opt in place of Planish, to see how often the generator or the driver raises a false alarm.
    #[arg(long)]
    spirv_opt: bool,
    /// Save each failing shader as it is, without the time that it takes to shrink one.
    #[arg(long)]
    no_shrink: bool,
}

fn parse_range(text: &str) -> Result<Range<u64>> {
    let (start, end) = text.split_once("..").context("write a range such as 0..1000")?;
    let range = start.parse()?..end.parse()?;
    ensure!(!range.is_empty(), "the range is empty");
    Ok(range)
}

#[derive(Clone)]
enum Optimizer {
    Planish(Options),
    SpirvOpt(&'static str),
}

impl Optimizer {
    /// `-O`, `-Os`, and passes in a random order, which meet input that the pipeline never gives them.
    fn planish(seed: u64) -> Vec<Optimizer> {
        let mut rng = Rng::with_seed(seed);
        let all: Vec<Pass> = Pass::all().collect();
        let openers = all.iter().filter(|pass| ["inline", "promote"].contains(&pass.name()) && rng.u32(..4) > 0);
        let mut passes: Vec<Pass> = openers.copied().collect();
        passes.extend((0..rng.u32(1..=6)).filter_map(|_| rng.choice(&all)));
        let mut variants = [(); 3].map(|()| Options::default());
        variants[1].goal = Goal::Size;
        variants[2].passes = Some(passes);
        variants.map(Optimizer::Planish).into()
    }

    fn run(&self, words: &[u32]) -> Result<Vec<u32>> {
        match self {
            Optimizer::SpirvOpt(flag) => spirv_opt(words, &[flag]),
            Optimizer::Planish(options) => {
                let optimized = planish::optimize(words, options)?;
                ensure!(optimized.notices.is_empty(), "declined: {}", optimized.notices[0]);
                Ok(optimized.words)
            }
        }
    }

    fn command(&self) -> String {
        match self {
            Optimizer::SpirvOpt(flag) => format!("spirv-opt {flag}"),
            Optimizer::Planish(Options { passes: Some(passes), .. }) => {
                format!("planish opt --passes {}", passes.iter().map(|pass| pass.name()).collect::<Vec<_>>().join(","))
            }
            Optimizer::Planish(Options { goal: Goal::Size, .. }) => "planish opt -Os".into(),
            Optimizer::Planish(_) => "planish opt -O".into(),
        }
    }

    /// The passes whose skipping hides the fault, each on its own.
    fn suspects(&self, device: &mut Device, trial: &mut Trial) -> Vec<&'static str> {
        let Optimizer::Planish(options) = self else { return Vec::new() };
        let hides = |&pass: &Pass| {
            let mut options = options.clone();
            options.skip.push(pass);
            options.passes.iter_mut().for_each(|passes| passes.retain(|&other| other != pass));
            trial.judge(device, |words| Optimizer::Planish(options).run(words)).fault().is_none()
        };
        Pass::all().filter(hides).map(Pass::name).collect()
    }
}

pub fn run(args: &Args) -> Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target").join("random");
    fs::create_dir_all(&folder)?;
    let device = &mut Device::open()?;
    let count = args.seeds.end - args.seeds.start;
    let bar = ProgressBar::new(count);
    let report = |line: String| bar.suspend(|| println!("{line}"));
    let (mut failed, mut unusable, mut driver_faults) = (0, Vec::new(), 0);
    // If the optimiser hangs or the driver crashes, this file is left behind to say where.
    let running = folder.join(format!("running-{}.txt", std::process::id()));
    for seed in bar.wrap_iter(args.seeds.clone()) {
        fs::write(&running, format!("seed {seed}\n"))?;
        let (source, form) = generate(seed);
        let Ok(mut trial) = prepare(device, &source, &form).map_err(|error| unusable.push(error)) else { continue };
        let optimizers =
            if args.spirv_opt { ["-O", "-Os"].map(Optimizer::SpirvOpt).into() } else { Optimizer::planish(seed) };
        let mut driver_fault = false;
        for optimizer in optimizers {
            let verdict = trial.judge(device, |words| optimizer.run(words));
            driver_fault |= matches!(verdict, Verdict::DriverFault);
            if let Some(fault) = verdict.fault() {
                failed += 1;
                report(format!("seed {seed}: {}: {fault}", optimizer.command()));
                let failure = Failure { stem: folder.join(seed.to_string()), form, optimizer, verdict };
                report(quietly(|| failure.investigate(device, source, !args.no_shrink))?);
                break;
            }
        }
        if driver_fault {
            driver_faults += 1;
            report(format!("seed {seed}: inconclusive: the results differ, but are those of spirv-opt's version"));
        }
    }
    bar.finish_and_clear();
    fs::remove_file(running)?;
    let unbuilt = unusable.len() as u64;
    println!("{count} seeds: {failed} failed, {unbuilt} could not be built, {driver_faults} were inconclusive");
    ensure!(unbuilt < count, "nothing was tested: {:#}", unusable[0]);
    ensure!(failed == 0, "the optimiser has faults");
    Ok(())
}

fn prepare(device: &mut Device, source: &Source, form: &Form) -> Result<Trial> {
    Trial::new(device, form.build(&source.to_string())?)
}

/// Runs `work` without a message for each of the panics that it catches.
fn quietly<T>(work: impl FnOnce() -> T) -> T {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let result = work();
    std::panic::set_hook(hook);
    result
}

struct Failure {
    /// The path of its files, without their extensions.
    stem: PathBuf,
    form: Form,
    optimizer: Optimizer,
    verdict: Verdict,
}

impl Failure {
    /// Saves the shader, shrinks it and looks for the pass at fault. Gives what it found.
    fn investigate(&self, device: &mut Device, mut source: Source, shrink: bool) -> Result<String> {
        let mut saved = self.save(&source, "")?;
        if shrink {
            source = source.shrink(|smaller| {
                let verdict = prepare(device, smaller, &self.form)
                    .map(|mut trial| trial.judge(device, |words| self.optimizer.run(words)));
                verdict.is_ok_and(|verdict| discriminant(&verdict) == discriminant(&self.verdict))
            });
            saved = self.save(&source, "small.")?;
        }
        let mut trial = prepare(device, &source, &self.form)?;
        let suspects = self.optimizer.suspects(device, &mut trial);
        let suspects = if suspects.is_empty() { "no single pass".into() } else { suspects.join(", ") };
        Ok(format!("  saved {} and its .spv\n  hidden by skipping: {suspects}", saved.display()))
    }

    fn save(&self, source: &Source, infix: &str) -> Result<PathBuf> {
        let (text, path) = (source.to_string(), self.stem.with_extension(format!("{infix}comp")));
        fs::write(&path, format!("{text}// {:?}\n// {}\n", self.form, self.optimizer.command()))?;
        fs::write(path.with_extension("spv"), to_bytes(&self.form.build(&text)?))?;
        Ok(path)
    }
}
