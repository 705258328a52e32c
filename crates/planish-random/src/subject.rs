//! What a program is given to.

use std::fmt;

use anyhow::{Result, ensure};
use fastrand::Rng;
use planish::{Change, Goal, Options, Pass, Prepared, Spec, SpecValue, Step};
use planish_testkit::spec_ids;

use crate::Case;

#[derive(Clone, Debug)]
pub enum Subject {
    /// These passes in order. With none, the module is only read and written.
    Passes(Vec<Pass>),
    /// A pipeline, without some passes.
    Pipeline(Goal, Vec<Pass>),
    /// `-O` with the case's values for the specialisation constants, except any whose id is `left_open`.
    Specialized {
        left_open: u32,
        is_prepared: bool,
    },
    LegalizeHlsl,
    /// The analyses, on what another subject makes of the program.
    Analyses(Box<Subject>),
    /// Lavapipe, which should agree with the interpreter.
    Lavapipe,
}

impl Subject {
    pub(crate) const NO_PASS: Subject = Subject::Passes(Vec::new());

    /// No pass, each pass alone, and both pipelines. Also passes in a random order, which meet input that no
    /// pipeline gives them, and both ways to specialise.
    pub(crate) fn all(seed: u64, case: &Case) -> Vec<Subject> {
        let (mut rng, passes) = (Rng::with_seed(seed), Vec::from_iter(Pass::all()));
        let openers = passes.iter().filter(|pass| ["inline", "promote"].contains(&pass.name()) && rng.u32(..4) > 0);
        let mut shuffled: Vec<Pass> = openers.copied().collect();
        shuffled.extend((0..rng.u32(2..=6)).filter_map(|_| rng.choice(&passes)));

        let mut subjects = vec![Subject::NO_PASS];
        subjects.extend(passes.iter().map(|&pass| Subject::Passes(vec![pass])));
        subjects.extend(Subject::pipelines());
        subjects.push(Subject::Passes(shuffled));
        if !spec_ids(&case.words).is_empty() {
            let left_open = rng.u32(..12);
            subjects.extend([false, true].map(|is_prepared| Subject::Specialized { left_open, is_prepared }));
        }
        // The analyses see little until variables are promoted.
        let named = |names: &[&str]| Subject::Passes(names.iter().flat_map(|&name| Subject::named(name)).collect());
        let forms = [named(&["promote"]), named(&["inline", "promote"]), Subject::Pipeline(Goal::Speed, Vec::new())];
        subjects.extend(rng.choice(forms).map(|form| Subject::Analyses(Box::new(form))));
        subjects
    }

    fn named(name: &str) -> Option<Pass> {
        Pass::all().find(|pass| pass.name() == name)
    }

    /// Those that must make a program with loose handles valid.
    pub(crate) fn legalizing() -> Vec<Subject> {
        let alone = Subject::named("promote-handles").map(|pass| Subject::Passes(vec![pass]));
        alone.into_iter().chain(Subject::pipelines()).chain([Subject::LegalizeHlsl]).collect()
    }

    fn pipelines() -> [Subject; 2] {
        [Goal::Speed, Goal::Size].map(|goal| Subject::Pipeline(goal, Vec::new()))
    }

    pub(crate) fn without(&self, pass: Pass) -> Subject {
        match self {
            Subject::Passes(passes) => Subject::Passes(passes.iter().copied().filter(|&other| other != pass).collect()),
            Subject::Pipeline(goal, skipped) => Subject::Pipeline(*goal, [skipped, &[pass][..]].concat()),
            other => other.clone(),
        }
    }

    /// The module that is to be run in place of the case's own.
    pub fn optimize(&self, case: &Case) -> Result<Vec<u32>> {
        let mut options = Options::default();
        match *self {
            Subject::Passes(ref passes) => options.passes = Some(passes.clone()),
            Subject::Pipeline(goal, ref skipped) => (options.goal, options.skip) = (goal, skipped.clone()),
            Subject::Specialized { left_open, is_prepared } => {
                let declared = spec_ids(&case.words);
                let given = case.constants().filter(|(id, _)| declared.contains(id) && *id != left_open);
                let spec = |(id, bits): (u32, u32)| Spec::new(id, SpecValue::Raw { bits: bits.into(), size: 4 });
                options.specs = given.map(spec).collect();
                if is_prepared {
                    return Ok(Prepared::new(&case.words)?.specialize(&options.specs)?);
                }
            }
            Subject::LegalizeHlsl => options.steps = vec![Step::Change(Change::LegalizeHlsl)],
            Subject::Analyses(ref form) => return form.optimize(case),
            Subject::Lavapipe => return Ok(case.words.clone()),
        }
        let optimized = planish::optimize(&case.words, &options)?;
        ensure!(optimized.notices.is_empty(), "declined: {}", optimized.notices[0]);
        Ok(optimized.words)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Subject::Passes(passes) => {
                write!(f, "--passes '{}'", Vec::from_iter(passes.iter().map(|pass| pass.name())).join(","))
            }
            Subject::Pipeline(Goal::Size, _) => f.write_str("-Os"),
            Subject::Pipeline(..) => f.write_str("-O"),
            Subject::Specialized { left_open, is_prepared } => {
                let way = if *is_prepared { "`Prepared`" } else { "--spec" };
                write!(f, "{way} for every constant but {left_open}")
            }
            Subject::LegalizeHlsl => f.write_str("--legalize-hlsl"),
            Subject::Analyses(form) => write!(f, "the analyses after {form}"),
            Subject::Lavapipe => f.write_str("lavapipe"),
        }
    }
}
