//! The entry at the level of the IR does what the entry for SPIR-V does.

use anyhow::Result;
use planish::{Change, Error, Goal, Options, Spec, Step, ir, optimize, words_from_bytes};

fn example() -> Vec<u32> {
    words_from_bytes(include_bytes!("../examples/scale.spv")).unwrap()
}

fn through_ir(options: &Options) -> Result<Vec<u32>, Error> {
    let mut module = ir::read(&example())?;
    ir::run(&mut module, options, &mut |_| {})?;
    ir::write(module, options)
}

#[test]
fn every_option_has_its_effect() -> Result<()> {
    let changes: [fn(&mut Options); 8] = [
        |options| options.goal = Goal::Size,
        |options| options.strip_debug = true,
        |options| options.specs = vec![Spec::new("CLAMP", true)],
        |options| options.passes = Some(Vec::new()),
        |options| options.skip = vec!["promote".parse().unwrap()],
        |options| options.steps = vec![Step::Pass("promote".parse().unwrap())],
        |options| options.steps.insert(0, Step::Change(Change::FreezeSpecConstants)),
        |options| options.steps.insert(0, Step::Change(Change::CanonicalizeIds)),
    ];
    for change in changes {
        let mut options = Options::default();
        change(&mut options);
        assert_eq!(through_ir(&options)?, optimize(&example(), &options)?.words, "{options:?}");
    }
    Ok(())
}

#[test]
fn a_change_on_the_words_waits_for_the_writer() -> Result<()> {
    let switch = Step::Change(Change::SwitchDescriptorSet { from: 0, to: 2 });
    let (mut first, mut last) = (Options::default(), Options::default());
    first.steps.insert(0, switch.clone());
    last.steps.push(switch);
    assert_eq!(through_ir(&first)?, optimize(&example(), &last)?.words);
    assert_ne!(through_ir(&first)?, through_ir(&Options::default())?);
    Ok(())
}

#[test]
fn the_target_is_checked() {
    let mut options = Options::default();
    options.max_id_bound = Some(2);
    assert!(matches!(through_ir(&options), Err(Error::Target { .. })));
}
