//! The library's promises about its input, its output and its options.

use anyhow::Result;
use planish::{Error, Goal, Notice, Options, Pass, bytes_from_words, optimize, optimize_observed, words_from_bytes};
use planish_spec::Op;
use planish_testkit::{compile_glsl, compile_glsl_with, disassemble, offsets_of, validate};

const EXAMPLE: &[u8] = include_bytes!("../../../examples/raymarch.spv");
const EXAMPLE_SOURCE: &str = include_str!("../../../examples/raymarch.comp");

fn example() -> Vec<u32> {
    words_from_bytes(EXAMPLE).unwrap()
}

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

fn swapped(words: &[u32]) -> Vec<u32> {
    words.iter().map(|word| word.swap_bytes()).collect()
}

#[test]
fn the_example_stays_valid_and_shrinks() -> Result<()> {
    for input in [example(), compile_glsl(EXAMPLE_SOURCE)?] {
        let [speed, size] =
            [Goal::Speed, Goal::Size].map(|goal| optimize(&input, &options(|o| o.goal = goal)).unwrap());
        validate(&speed.words)?;
        validate(&size.words)?;
        assert!(speed.notices.is_empty() && size.notices.is_empty());
        assert!(size.words.len() < input.len() && size.words.len() <= speed.words.len());
    }
    Ok(())
}

#[test]
fn output_is_the_same_on_every_run_and_thread() -> Result<()> {
    let other = compile_glsl("#version 450\nlayout(binding = 0) buffer B { uint x; }; void main() { x *= 3u; }")?;
    for goal in [Goal::Speed, Goal::Size] {
        let run = |words: &[u32]| optimize(words, &options(|o| o.goal = goal)).unwrap();
        let first = run(&example());
        run(&other);
        assert_eq!(run(&example()), first);
        assert_eq!(std::thread::scope(|scope| scope.spawn(|| run(&example())).join().unwrap()), first);
    }
    Ok(())
}

#[test]
fn either_byte_order_gives_the_same_output() -> Result<()> {
    let big_endian: Vec<u8> = example().iter().flat_map(|word| word.to_be_bytes()).collect();
    let output = optimize(&words_from_bytes(&big_endian)?, &Options::default())?;
    assert_eq!(output, optimize(&example(), &Options::default())?);
    assert_eq!(bytes_from_words(&output.words)[..4], [0x03, 0x02, 0x23, 0x07]);
    Ok(())
}

#[test]
fn an_unknown_opcode_gives_the_module_back_with_a_notice() -> Result<()> {
    let mut input = example();
    let at = offsets_of(&input, Op::Store)[0];
    input.insert(at, 1 << 16 | 0x3FFF);
    for input in [swapped(&input), input] {
        let output = optimize(&input, &options(|o| o.strip_debug = true))?;
        assert_eq!(output.words, input);
        assert!(
            matches!(&output.notices[..], [Notice::Unsupported { offset, .. }] if *offset == at),
            "{:?}",
            output.notices
        );
        assert!(matches!(planish::print(&input), Err(Error::Unsupported { .. })));
    }
    Ok(())
}

#[test]
fn a_module_that_is_cut_short_is_an_error() {
    let input = example();
    for length in (0..input.len()).step_by(7) {
        match optimize(&input[..length], &Options::default()) {
            Err(Error::Malformed { offset, .. }) => assert!(offset <= length),
            other => panic!("{length} words gave {:?}", other.map(|output| output.notices)),
        }
    }
}

#[test]
fn bytes_that_are_not_a_module_are_identified() -> Result<()> {
    let assembly = disassemble(&example())?;
    let saved_on_windows = format!("\u{FEFF}{}", EXAMPLE_SOURCE.replace('\n', "\r\n"));
    let utf16: Vec<u8> = format!("\u{FEFF}{assembly}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&[u8], &str, &str); 9] = [
        (b"", "word 0:", "empty"),
        (assembly.as_bytes(), "word 0:", "spirv-as"),
        (&utf16, "word 0:", "spirv-as"),
        (EXAMPLE_SOURCE.as_bytes(), "word 0:", "GLSL"),
        (saved_on_windows.as_bytes(), "word 0:", "GLSL"),
        (b"@compute fn main() {}", "word 0:", "text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "word 0:", "magic number"),
        (&EXAMPLE[..2], "word 0:", "multiple of 4"),
        (&EXAMPLE[..403], "word 100:", "multiple of 4"),
    ];
    for (bytes, place, cause) in cases {
        let message = words_from_bytes(bytes).unwrap_err().to_string();
        assert!(message.starts_with(place) && message.contains(cause), "{message}");
    }
    Ok(())
}

#[test]
fn each_option_keeps_or_drops_what_it_names() -> Result<()> {
    let source = "#version 450
        layout(constant_id = 9) const int UNUSED = 1;
        layout(binding = 5) uniform Unused { float unused; };
        layout(location = 7) in float ignored;
        layout(location = 0) out float colour;
        void main() { float dead = unused + ignored + float(UNUSED); colour = 1.0; }";
    let input = compile_glsl_with(source, "frag", &[])?;
    let text = |options: &Options| {
        let output = optimize(&input, options)?.words;
        validate(&output).and_then(|()| disassemble(&output))
    };
    let plain = text(&Options::default())?;
    for (options, kept) in [
        (options(|o| o.preserve_bindings = true), "Binding 5"),
        (options(|o| o.preserve_interface = true), "Location 7"),
        (options(|o| o.preserve_spec_constants = true), "SpecId 9"),
    ] {
        assert!(text(&options)?.contains(kept) && !plain.contains(kept), "{kept}\n{plain}");
    }
    assert!(plain.contains("OpName") && !text(&options(|o| o.strip_debug = true))?.contains("OpName"));
    Ok(())
}

#[test]
fn what_is_preserved_survives_every_pass() -> Result<()> {
    let source = "#version 450
        layout(constant_id = 9) const int UNUSED = 1;
        layout(binding = 5) uniform Unused { float unused; };
        layout(binding = 6) uniform sampler2D untaken;
        layout(location = 7) in vec2 ignored;
        layout(location = 0) out float colour;
        float one(float dead) { return 1.0; }
        void main() {
            colour = one(unused + ignored.x + float(UNUSED));
            if (false) colour = texture(untaken, ignored).x;
        }";
    let input = compile_glsl_with(source, "frag", &["--target-env", "vulkan1.2"])?;
    let openers: [Pass; 2] = ["promote".parse()?, "simplify".parse()?];
    let lists = Pass::all().flat_map(|pass| [Some(vec![pass]), Some([&openers[..], &[pass]].concat())]);
    for passes in lists.chain([None]) {
        let mut options = options(|o| o.passes = passes.clone());
        (options.preserve_bindings, options.preserve_interface, options.preserve_spec_constants) = (true, true, true);
        let text = disassemble(&optimize(&input, &options)?.words)?;
        for kept in ["Binding 5", "Binding 6", "Location 7", "SpecId 9"] {
            assert!(text.contains(kept), "{passes:?} lost {kept}\n{text}");
        }
    }
    Ok(())
}

#[test]
fn passes_are_found_by_name() {
    assert!(Pass::all().all(|pass| pass.name().parse() == Ok(pass)));
    let message = "dec".parse::<Pass>().unwrap_err().to_string();
    assert!(message.contains("`dec`") && Pass::all().all(|pass| message.contains(pass.name())), "{message}");
}

#[test]
fn the_observer_sees_the_passes_that_were_chosen() -> Result<()> {
    let stages = |options: &Options| {
        let mut seen = Vec::new();
        let output = optimize_observed(&example(), options, &mut |stage| seen.push(stage.pass())).unwrap();
        assert_eq!(output, optimize(&example(), options).unwrap());
        seen
    };
    let (promote, dce): (Pass, Pass) = ("promote".parse()?, "dce".parse()?);
    assert_eq!(stages(&options(|o| o.passes = Some(vec![]))), [None]);
    let chosen = stages(&options(|o| o.passes = Some(vec![promote, dce])));
    assert_eq!((chosen[0], chosen[1], chosen[chosen.len() - 1]), (None, Some(promote), Some(dce)));
    assert!(chosen[1..].iter().all(|&pass| pass == Some(promote) || pass == Some(dce)));
    assert!(stages(&Options::default()).contains(&Some(dce)));
    assert!(!stages(&options(|o| o.skip = vec![dce])).contains(&Some(dce)));
    Ok(())
}
