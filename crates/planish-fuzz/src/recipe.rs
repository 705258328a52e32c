//! A random list of steps, which gives changes, specialisation and passes input that the pipelines never do.

use fastrand::Rng;
use planish::{Change, Goal, Options, Pass, Prepared, Spec, Step, optimize, spec_constants};

/// Where a module's header has a word that should be zero. Any other value there seeds a recipe.
pub const SEED_WORD: usize = 4;

/// Any result or error will do. In debug builds, the optimiser verifies what each pass leaves.
pub fn follow(words: &[u32], seed: u32) {
    let rng = &mut Rng::with_seed(seed.into());
    let specs = specs(words, rng);
    let mut options = Options::default();
    options.goal = if rng.bool() { Goal::Speed } else { Goal::Size };
    (options.preserve_bindings, options.preserve_interface) = (rng.bool(), rng.bool());
    (options.preserve_spec_constants, options.strip_debug) = (rng.bool(), rng.u8(..4) == 0);
    options.steps = (0..rng.u8(1..5)).filter_map(|_| step(&specs, rng)).collect();
    match rng.u8(..6) {
        0 => {
            let _ = Prepared::new(words).and_then(|prepared| prepared.specialize(&specs));
            return;
        }
        1 => options.specs = specs,
        _ => {}
    }
    let _ = optimize(words, &options);
}

fn step(specs: &[Spec], rng: &mut Rng) -> Option<Step> {
    let changes = [
        Change::StripDebug,
        Change::StripNonSemantic,
        Change::CompactIds,
        Change::CanonicalizeIds,
        Change::SetSpecDefaults(specs.to_vec()),
        Change::FreezeSpecConstants,
        Change::FoldSpecConstants,
        Change::InlineExhaustively,
        Change::MergeReturn,
        Change::WrapOpKill,
        Change::SplitDescriptors,
        Change::RelaxedToHalf,
        Change::LegalizeHlsl,
        Change::TrimCapabilities,
        Change::RemoveUnusedInterfaceVariables,
        Change::SpreadVolatileSemantics,
        Change::SwitchDescriptorSet { from: 0, to: 1 },
    ];
    match rng.u8(..8) {
        0 => Some(Step::Optimize),
        1..4 => rng.choice(Pass::all().collect::<Vec<Pass>>()).map(Step::Pass),
        _ => rng.choice(changes).map(Step::Change),
    }
}

/// Values for most of the module's specialisation constants. 0 and 1 suit every type.
fn specs(words: &[u32], rng: &mut Rng) -> Vec<Spec> {
    const VALUES: [&str; 12] = ["0", "0", "0", "1", "1", "1", "1", "1", "2", "64", "-1", "2147483647"];
    let Ok(constants) = spec_constants(words) else { return Vec::new() };
    let spec = |id: u32| format!("{id}={}", VALUES.get(rng.usize(..VALUES.len() + 2))?).parse().ok();
    constants.all().iter().map(|constant| constant.id).filter_map(spec).collect()
}
