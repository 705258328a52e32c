//! WGSL to WGSL, beside naga's own parse, validate and write: `cargo bench -p planish-naga -- FILE.wgsl...`
//!
//! Each figure is the sum over the files of the least CPU time of many runs.

use std::hint::black_box;
use std::time::Duration;

use anyhow::{Result, ensure};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use planish::shader::{Language, Shader, Text};
use planish::{Goal, Options};

const RUNS: usize = 30;

type Contender = fn(&str) -> Result<String>;

fn cpu_time() -> Result<Duration> {
    let usage = getrusage(UsageWho::RUSAGE_SELF)?;
    Ok(Duration::from_micros((usage.user_time() + usage.system_time()).num_microseconds().try_into()?))
}

fn naga_alone(text: &str) -> Result<String> {
    let module = naga::front::wgsl::parse_str(text)?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    Ok(naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty())?)
}

fn planish(text: &str, goal: Goal, language: Text) -> Result<String> {
    let mut options = Options::default();
    options.goal = goal;
    let output = Shader::parse(text, Language::Wgsl, "")?.optimize_to_text(language, &options, &mut |_| {})?;
    ensure!(output.notices.is_empty(), "{}", output.notices[0]);
    Ok(output.code)
}

fn main() -> Result<()> {
    let paths: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    ensure!(!paths.is_empty(), "name some WGSL files");
    let contenders: [(&str, Contender); 3] = [
        ("naga", naga_alone),
        ("`-O`", |text| planish(text, Goal::Speed, Text::Wgsl)),
        ("`-Os --minify`", |text| planish(text, Goal::Size, Text::MinifiedWgsl)),
    ];
    let (mut times, mut sizes, mut input_size) = ([Duration::ZERO; 3], [0; 3], 0);
    for path in paths {
        let (text, mut least) = (std::fs::read_to_string(path)?, [Duration::MAX; 3]);
        for run in 0..RUNS {
            for (index, (_, contender)) in contenders.iter().enumerate() {
                let start = cpu_time()?;
                let size = black_box(contender(black_box(&text))?).len();
                least[index] = least[index].min(cpu_time()? - start);
                sizes[index] += if run == 0 { size } else { 0 };
            }
        }
        times.iter_mut().zip(least).for_each(|(total, least)| *total += least);
        input_size += text.len();
    }
    println!("| | ms | times naga's | bytes | share of the input |\n| --- | --- | --- | --- | --- |");
    for ((name, _), (time, size)) in contenders.iter().zip(times.into_iter().zip(sizes)) {
        let (ratio, share) = (time.div_duration_f64(times[0]), size as f64 / input_size as f64);
        println!("| {name} | {:.1} | {ratio:.2} | {size} | {share:.3} |", time.as_secs_f64() * 1e3);
    }
    Ok(())
}
