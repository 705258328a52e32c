//! `planish run`

mod args;
mod data;
#[cfg(feature = "device")]
mod device;
mod inputs;
mod npy;
mod results;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use planish::interp::{
    Descriptor, DescriptorKind, Handle, Interface, Outline, Port, Program, Report, Resources, Setup,
};

pub use args::Args;
use args::Assignment;
use data::Data;
use inputs::Inputs;
use results::{Contents, changed_words, report_text};

use crate::files::{Destination, cannot_write, input_name};
use crate::languages::read_module;
use crate::messages::{print_stderr, print_stdout, warning_line};
use crate::replay;

/// A buffer or an image that the user gave.
struct Bound<'a> {
    descriptor: &'a Descriptor,
    handle: Handle,
    shape: Vec<u64>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let path = args.shader()?;
    let name = input_name(path);
    #[cfg(feature = "device")]
    if let Some(status) = args.device.supervise(&name)? {
        return Ok(status);
    }
    let words = read_module(path)?;
    if let Some(folder) = &args.replay {
        return run_replay(args, &name, &words, folder);
    }
    let constants = args.specs.resolve(&words, path)?;
    let program = load(&words, args.entry.as_deref(), constants, args.subgroup_size).context(name.clone())?;
    let (interface, mut resources) = (program.interface(), Resources::default());
    let bound = bind(args, interface, &mut resources)?;
    let saves = saves(args, interface, &bound)?;

    #[cfg(feature = "device")]
    let report = match device::run(args, &name, &words, interface, &mut resources)? {
        Some(report) => report,
        None => interpret(args, &program, &mut resources, &name)?,
    };
    #[cfg(not(feature = "device"))]
    let report = interpret(args, &program, &mut resources, &name)?;
    show(&name, &report, interface, &resources, &bound, &saves)
}

fn run_replay(args: &Args, name: &str, words: &[u32], folder: &Path) -> Result<ExitCode> {
    let mut replay = replay::read(folder)?;
    let program = load(words, Some(&replay.entry_point), replay.constants.clone(), replay.subgroup_size)
        .context(name.to_owned())?;
    let (interface, before) = (program.interface(), replay.resources.clone());
    let bound = all_bound(interface, &before);
    let saves = saves(args, interface, &bound)?;
    let report = replay.run(&program, &args.checks()).context(name.to_owned())?;
    show(name, &report, interface, &replay.resources, &bound, &saves)?;

    // The difference may lie beyond what is printed of a buffer, or in one that only a pointer leads to.
    let mut text = String::new();
    for (number, (handle, buffer)) in replay.resources.buffers().enumerate() {
        let (name, start) = match bound.iter().find(|bound| bound.handle == handle) {
            _ if saves.iter().any(|(saved, ..)| saved.handle == handle) => continue,
            Some(bound) => (bound.descriptor.to_string(), contents(bound, interface, &before).shown_bytes()),
            None => (format!("{number}.bin"), 0),
        };
        text += &changed_words(&name, before.buffer(handle), buffer, start);
    }
    print_stdout(&text)
}

/// A buffer that is to be written to a file.
type Save<'a> = (&'a Bound<'a>, &'a Path, Destination);

fn saves<'a>(args: &'a Args, interface: &Interface, bound: &'a [Bound<'a>]) -> Result<Vec<Save<'a>>> {
    let mut saves = Vec::new();
    for Assignment { key, value } in &args.save {
        let saved = find_bound(key, interface, bound).with_context(|| format!("--save {key}"))?;
        let path = Path::new(value);
        saves.push((saved, path, Destination::of(path)?));
    }
    Ok(saves)
}

/// Saves or prints what a run left.
fn show(
    name: &str,
    report: &Report,
    interface: &Interface,
    resources: &Resources,
    bound: &[Bound],
    saves: &[Save],
) -> Result<ExitCode> {
    for fault in &report.tolerated {
        print_stderr(&warning_line(format_args!("{name}: {fault}")));
    }

    for (bound, path, destination) in saves {
        let bytes =
            contents(bound, interface, resources).file(path, &bound.shape).with_context(|| cannot_write(path))?;
        destination.write(&bytes).with_context(|| cannot_write(path))?;
    }
    let mut text = report_text(report, interface);
    for bound in bound {
        let binding = bound.descriptor.binding;
        let is_written = interface.descriptors.iter().any(|view| view.binding == binding && view.is_writable);
        if is_written && saves.iter().all(|(saved, ..)| saved.handle != bound.handle) {
            text += &contents(bound, interface, resources).text();
        }
    }
    print_stdout(&text)
}

fn interpret(args: &Args, program: &Program, resources: &mut Resources, name: &str) -> Result<Report> {
    let inputs = Inputs::read(args, program.interface())?;
    let input = |port: &Port, index: usize| inputs.value(port, index);
    program.launch(args.groups, args.invocations, &input, resources, &args.checks()).context(name.to_owned())
}

fn contents<'a>(bound: &'a Bound<'a>, interface: &'a Interface, resources: &'a Resources) -> Contents<'a> {
    Contents { descriptor: bound.descriptor, types: &interface.types, buffer: resources.buffer(bound.handle) }
}

fn load(words: &[u32], entry: Option<&str>, constants: Vec<(u32, u64)>, subgroup_size: u32) -> Result<Program> {
    let entry_points = Outline::of(words)?.entry_points;
    let names = || entry_points.iter().map(|entry| &entry.name[..]).collect::<Vec<&str>>().join(", ");
    let entry_point = match entry {
        Some(name) => entry_points
            .iter()
            .position(|entry| entry.name == name)
            .with_context(|| format!("it has no entry point {name}, only {}", names()))?,
        None if entry_points.len() > 1 => bail!("choose one of its entry points with --entry: {}", names()),
        None => 0,
    };
    Ok(Program::new(words, &Setup { entry_point, constants, subgroup_size })?)
}

/// The variable that a user means.
fn find<'a>(key: &str, interface: &'a Interface) -> Result<&'a Descriptor> {
    let candidates = || interface.descriptors.iter().filter(|descriptor| descriptor.kind != DescriptorKind::Sampler);
    let is_meant = |descriptor: &&Descriptor| {
        let (set, number) = (descriptor.binding.set, descriptor.binding.binding);
        descriptor.name == key || key == format!("{set}.{number}") || (set == 0 && key == number.to_string())
    };
    let used = || candidates().map(Descriptor::to_string).collect::<Vec<String>>().join(", ");
    candidates().find(is_meant).with_context(|| format!("the shader uses no such buffer or image; it uses: {}", used()))
}

fn find_bound<'a, 'b>(key: &str, interface: &Interface, bound: &'b [Bound<'a>]) -> Result<&'b Bound<'a>> {
    let binding = find(key, interface)?.binding;
    bound.iter().find(|bound| bound.descriptor.binding == binding).context("it was given no data with --buffer")
}

/// What a replay has bound to each descriptor. An image's shape is its layers, if it has any, and then its axes.
fn all_bound<'a>(interface: &'a Interface, resources: &Resources) -> Vec<Bound<'a>> {
    let mut bound = Vec::new();
    for descriptor in &interface.descriptors {
        for &handle in resources.bound(descriptor.binding) {
            let mut shape = Vec::new();
            match (descriptor.kind, resources.buffer(handle).extent()) {
                (DescriptorKind::Image(ty), Some(extent)) => {
                    if ty.is_arrayed || ty.is_cube() {
                        shape.push(extent.layers.into());
                    }
                    shape.extend(extent.size[..ty.axes()].iter().rev().map(|&length| u64::from(length)));
                }
                (DescriptorKind::Buffer(_), _) => {}
                _ => continue,
            }
            bound.push(Bound { descriptor, handle, shape });
        }
    }
    bound.sort_by_key(|bound| bound.descriptor.binding);
    bound
}

fn bind<'a>(args: &Args, interface: &'a Interface, resources: &mut Resources) -> Result<Vec<Bound<'a>>> {
    if let Some(text) = &args.push {
        let ty = interface.push_constants.context("--push: the shader uses no push constants")?;
        let buffer = Data::read(text).and_then(|data| data.into_buffer(&interface.types, ty)).context("--push")?;
        resources.push_constants = buffer.bytes().to_vec();
    } else {
        ensure!(interface.push_constants.is_none(), "the shader uses push constants; give them with --push");
    }
    let mut bound = Vec::<Bound<'a>>::new();
    for Assignment { key, value } in &args.buffer {
        let mut add = || -> Result<Bound<'a>> {
            let (descriptor, data) = (find(key, interface)?, Data::read(value)?);
            let earlier = bound.iter().filter(|bound| bound.descriptor.binding == descriptor.binding).count();
            ensure!(
                descriptor.count.is_none_or(|count| earlier < count as usize),
                "{descriptor} has been given already"
            );
            let shape = data.shape();
            let handle = resources.add_buffer(match descriptor.kind {
                DescriptorKind::Buffer(ty) => data.into_buffer(&interface.types, ty)?,
                DescriptorKind::Image(ty) => data.into_image(ty)?,
                DescriptorKind::Sampler => bail!("a sampler takes no data"),
            });
            resources.bind(descriptor.binding, handle);
            Ok(Bound { descriptor, handle, shape })
        };
        let added = add().with_context(|| format!("--buffer {key}={}", value.chars().take(80).collect::<String>()))?;
        bound.push(added);
    }
    Ok(bound)
}
