//! Takes a module through the steps that the options list.

use std::borrow::Cow;

use planish_ir::Module;
use planish_opt::Config;
use planish_opt::changes::legalize_hlsl::remove_casts;
use planish_opt::changes::specialize::specialize;
use planish_spec::binary::{Version, in_host_order};
use planish_spirv::{ReadError, WriteError, WriteOptions};

use crate::change::Method;
use crate::{Change, Error, Notice, Optimized, Options, Pass, Stage, Step};

pub fn run(words: &[u32], options: &Options, observer: &mut dyn FnMut(Stage<'_>)) -> Result<Optimized, Error> {
    let legalizes = options.steps.contains(&Step::Change(Change::LegalizeHlsl));
    let read = if legalizes { planish_spirv::read_with_casts } else { planish_spirv::read };
    let optimized = match read(words) {
        Ok(mut module) if legalizes => {
            remove_casts(&mut module).map_err(|cause| Change::LegalizeHlsl.failed(cause))?;
            run_on(module, words, options, observer)
        }
        Ok(module) => run_on(module, words, options, observer),
        Err(ReadError::Unsupported { offset, cause }) => decline(words, options, Notice::Unsupported { offset, cause }),
        Err(error) => Err(Error::from_reader(error)),
    }?;
    check_target(&optimized.words, options)?;
    Ok(optimized)
}

fn run_on(
    mut module: Module,
    words: &[u32],
    options: &Options,
    observer: &mut dyn FnMut(Stage<'_>),
) -> Result<Optimized, Error> {
    observer(Stage::after("read", &module));
    if !needs_ir(options) {
        return Ok(Optimized { words: edit_only(words, options)?, notices: Vec::new() });
    }
    if !options.specs.is_empty() {
        specialize(&mut module, &options.specs)?;
        observer(Stage::after("spec", &module));
    }
    match take(module, options, observer)? {
        Ok(words) => Ok(Optimized { notices: unrolling_notice(&words, options).into_iter().collect(), words }),
        Err(limit) => decline(words, options, Notice::OverLimit { cause: limit.to_string() }),
    }
}

fn unrolling_notice(words: &[u32], options: &Options) -> Option<Notice> {
    let is_asked = options.steps.iter().any(|step| matches!(step, Step::Pass(pass) if pass.name() == "unroll-hinted"));
    let loops = if is_asked { planish_spirv::edit::count_hinted_loops(words) } else { 0 };
    (loops > 0).then_some(Notice::NotUnrolled { loops })
}

/// Takes the steps, and writes the result if SPIR-V can hold it.
pub fn take(
    mut module: Module,
    options: &Options,
    observer: &mut dyn FnMut(Stage<'_>),
) -> Result<Result<Vec<u32>, WriteError>, Error> {
    let mut writing = options.write_options();
    // The writer strips debug information as it goes, and with it the constants that only that uses.
    let mut steps: Vec<&Step> = in_order(options).filter(|step| step.change() != Some(&Change::StripDebug)).collect();
    if let Some(last) = steps.iter().rposition(|step| !is_edit(step)) {
        let again: Vec<&Step> =
            steps[..=last].iter().copied().filter(|step| step.change().is_some_and(Change::is_fragile)).collect();
        steps.splice(last + 1..last + 1, again);
    }
    let mut rest = &steps[..];
    loop {
        let (on_ir, later) = rest.split_at(rest.iter().take_while(|step| !is_edit(step)).count());
        let (edits, later) = later.split_at(later.iter().take_while(|step| is_edit(step)).count());
        for step in on_ir {
            take_on_ir(step, &mut module, options, &mut writing, observer)?;
        }
        let words = match planish_spirv::write(module, writing) {
            Ok(words) => edit(words.into(), edits.iter().copied())?,
            Err(limit) => return Ok(Err(limit)),
        };
        if later.is_empty() {
            return Ok(Ok(words));
        }
        (module, rest) = (planish_spirv::read(&words).map_err(Error::from_reader)?, later);
        observer(Stage::after(edits.last().and_then(|edit| edit.change()).map_or("read", Change::name), &module));
    }
}

pub fn take_on_ir(
    step: &Step,
    module: &mut Module,
    options: &Options,
    writing: &mut WriteOptions,
    observer: &mut dyn FnMut(Stage<'_>),
) -> Result<(), Error> {
    let config = match step {
        Step::Optimize => options.config(),
        Step::Pass(pass) => Config { only: Some(vec![pass.0]), ..options.config() },
        Step::Rebuild => return Ok(()),
        Step::Change(change) => {
            let Method::Ir(edit) = change.method() else { return Ok(()) };
            edit(module, writing).map_err(|cause| change.failed(cause))?;
            observer(Stage::after(change.name(), module));
            return Ok(());
        }
    };
    // No pass looks at declarations, so what depends on frozen constants would stay unknown.
    if *step == Step::Optimize && options.steps.contains(&Step::Change(Change::FreezeSpecConstants)) {
        take_on_ir(&Step::Change(Change::FoldSpecConstants), module, options, writing, observer)?;
    }
    planish_opt::optimize(module, &config, &mut |pass, module, function| {
        observer(Stage { name: pass.name, pass: Some(Pass(pass)), module, function })
    });
    Ok(())
}

/// Writing numbers the ids afresh, so the steps that number them go last.
fn in_order(options: &Options) -> impl Iterator<Item = &Step> {
    let numbers = |step: &&Step| matches!(step.change(), Some(Change::CompactIds | Change::CanonicalizeIds));
    options.steps.iter().filter(move |step| !numbers(step)).chain(options.steps.iter().filter(numbers))
}

fn is_edit(step: &Step) -> bool {
    step.change().is_some_and(|change| matches!(change.method(), Method::Words(_)))
}

fn needs_ir(options: &Options) -> bool {
    !options.specs.is_empty() || !options.steps.iter().all(is_edit)
}

/// Takes those of the steps that are made on words.
fn edit<'a>(mut words: Cow<[u32]>, steps: impl Iterator<Item = &'a Step>) -> Result<Vec<u32>, Error> {
    for change in steps.filter_map(Step::change) {
        if let Method::Words(edit) = change.method() {
            words = edit(&in_host_order(&words)).map_err(|cause| change.failed(cause))?.into();
        }
    }
    Ok(words.into_owned())
}

fn edit_only(words: &[u32], options: &Options) -> Result<Vec<u32>, Error> {
    let strip = options.strip_debug.then_some(Step::Change(Change::StripDebug));
    edit(words.into(), strip.iter().chain(in_order(options)))
}

/// Does without the IR: optimisations are left out with a notice, and a change that needs it fails.
fn decline(words: &[u32], options: &Options, notice: Notice) -> Result<Optimized, Error> {
    if !options.specs.is_empty() {
        return Err(Error::Change { name: "spec", cause: notice.to_string() });
    }
    if let Some(change) = options.steps.iter().filter(|step| !is_edit(step)).find_map(Step::change) {
        return Err(change.failed(notice));
    }
    let notices: Vec<Notice> = needs_ir(options).then_some(notice).into_iter().collect();
    // Beside an optimisation, stripping is one of its options, and is left out with it.
    let only_strips = options.steps.iter().filter_map(Step::change).all(|change| *change == Change::StripDebug);
    let words = if only_strips && !notices.is_empty() { words.to_vec() } else { edit_only(words, options)? };
    Ok(Optimized { words, notices })
}

pub fn check_target(words: &[u32], options: &Options) -> Result<(), Error> {
    let &[_, version, _, bound] = &in_host_order(words.get(..4).unwrap_or_default())[..] else { return Ok(()) };
    let (version, newest) = (Version(version), options.max_version.map(|(major, minor)| Version::new(major, minor)));
    let cause = match (newest, options.max_id_bound) {
        (Some(newest), _) if version > newest => format!("it is SPIR-V {version}, and the target takes up to {newest}"),
        (_, Some(most)) if bound > most => format!("its id bound is {bound}, and the target takes up to {most}"),
        _ => return Ok(()),
    };
    Err(Error::Target { cause })
}
