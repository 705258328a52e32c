//! `planish verify`

use std::fs;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use planish::verify::{Outcome, Replay, Settings, verify};

use crate::arguments::{Specs, subgroup_size};
use crate::files::cannot_read;
use crate::languages::read_module;
use crate::messages::{error_line, guarded, print_stderr, print_stdout};
use crate::search::{Input, Links, search};
use crate::{parallel, replay};

#[derive(clap::Args)]
#[command(after_help = "The status is 0 if they agree, 1 if they differ, and 2 if they could not be judged.")]
pub struct Args {
    /// The module that is taken to be right, or a folder of them
    before: PathBuf,
    /// The module to check against it, or a folder with files of the same names
    after: PathBuf,
    #[command(flatten)]
    specs: Specs,
    /// Leave the other specialisation constants at their defaults, as when AFTER has them frozen
    #[arg(long)]
    default_specs: bool,
    /// Choose other inputs
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    seed: u64,
    /// The most inputs to try for each entry point [default: 1000]
    #[arg(long, value_name = "N")]
    trials: Option<NonZeroU32>,
    /// Use only subgroups of this size [default: several]
    #[arg(long, value_name = "N", value_parser = subgroup_size)]
    subgroup_size: Option<u32>,
    /// Count no mismatch on an input where BEFORE goes out of bounds, races or divides by zero
    #[arg(long)]
    defined_only: bool,
    /// Write an input on which they differ to this folder, for `run --replay` [default: a new temporary one]
    #[arg(long, value_name = "FOLDER")]
    save_input: Option<PathBuf>,
    /// Compare this many pairs at a time [default: one for each core]
    #[arg(short = 'j', value_name = "N")]
    threads: Option<NonZeroUsize>,
}

const AGREE: u8 = 0;
const DIFFER: u8 = 1;
const CANNOT_JUDGE: u8 = 2;

pub fn run(args: &Args) -> Result<ExitCode> {
    // Status 1 means that they differ, so an error cannot have it.
    let status = if args.before.is_dir() { compare_folders(args) } else { compare_files(args) };
    Ok(ExitCode::from(status.unwrap_or_else(|error| {
        print_stderr(&error_line(&error));
        CANNOT_JUDGE
    })))
}

fn compare_files(args: &Args) -> Result<u8> {
    ensure!(!args.after.is_dir(), "{}: it must be a file, as {} is", args.after.display(), args.before.display());
    let (status, text) = compare(args, [&args.before, &args.after], args.save_input.clone())?;
    print_stdout(&text)?;
    Ok(status)
}

/// Prints each pair that does not agree, and then a summary.
fn compare_folders(args: &Args) -> Result<u8> {
    let real_after = fs::canonicalize(&args.after).with_context(|| cannot_read(&args.after))?;
    ensure!(real_after.is_dir(), "{}: it must be a folder, as {} is", args.after.display(), args.before.display());
    let inputs = search(&args.before, &["spv", "wgsl"], &real_after, Links::Followed);
    let size = |input: &Result<Input>| input.as_ref().map_or(u64::MAX, |input| input.size);
    let statuses = parallel::run(inputs, args.threads, size, |input, progress| {
        let outcome = input.and_then(|Input { path, name, .. }| {
            let (status, text) = compare(
                args,
                [&path, &args.after.join(&name)],
                args.save_input.as_ref().map(|folder| folder.join(&name)),
            )?;
            if status != AGREE {
                let indented = text.trim_end().replace('\n', "\n    ");
                progress.suspend(|| print_stdout(&format!("{}: {indented}\n", name.display())))?;
            }
            Ok(status)
        });
        outcome.inspect_err(|error| progress.suspend(|| print_stderr(&error_line(error)))).ok()
    });
    let [agree, differ, not_judged, failed] = [Some(AGREE), Some(DIFFER), Some(CANNOT_JUDGE), None]
        .map(|wanted| statuses.iter().filter(|&&status| status == wanted).count());
    print_stdout(&format!("{agree} agree, {differ} differ, {not_judged} not judged, {failed} failed\n"))?;
    Ok(match (differ, not_judged + failed) {
        (0, 0) => AGREE,
        (0, _) => CANNOT_JUDGE,
        _ => DIFFER,
    })
}

/// The status, and the verdict in words. `folder` is for the input, if they differ.
fn compare(args: &Args, paths: [&Path; 2], folder: Option<PathBuf>) -> Result<(u8, String)> {
    let (before, after) = (read_module(paths[0])?, read_module(paths[1])?);
    let mut settings = Settings::default();
    settings.seed = args.seed;
    settings.trials = args.trials.map_or(settings.trials, NonZeroU32::get);
    settings.constants = args.specs.resolve(&before, paths[0])?;
    settings.varies_constants = !args.default_specs;
    settings.subgroup_size = args.subgroup_size;
    settings.defined_only = args.defined_only;
    let verdict = guarded(paths[0], || Ok(verify(&before, &after, &settings)))?;
    let status = match verdict.outcome {
        Outcome::Agree => AGREE,
        Outcome::Differ(_) => DIFFER,
        Outcome::CannotJudge(_) => CANNOT_JUDGE,
    };
    let mut text = format!("{verdict}\n");
    if let Outcome::Differ(difference) = &verdict.outcome
        && let Some(input) = guarded(paths[0], || Ok(difference.replay(&before, &after)))?
    {
        // They differ all the same, so a failure here must not change the status.
        match save(&input, folder) {
            Ok(folder) => {
                let [module, folder] = [paths[1], &folder].map(Path::to_string_lossy);
                let command = shlex::try_join(["planish", "run", &module, "--replay", &folder])?;
                text += &format!("to repeat it: {command}\n");
            }
            Err(error) => print_stderr(&error_line(&error)),
        }
    }
    Ok((status, text))
}

fn save(input: &Replay, folder: Option<PathBuf>) -> Result<PathBuf> {
    let folder = match folder {
        Some(folder) => folder,
        None => tempfile::TempDir::with_prefix("planish-").context("cannot make a temporary folder")?.keep(),
    };
    replay::write(&folder, input)?;
    Ok(folder)
}
