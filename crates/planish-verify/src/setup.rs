//! Chooses what is fixed before a module is loaded: its specialisation constants and the size of a subgroup.
//! The entry point is left for [`Pair`](crate::pair::Pair), since its index differs between the modules.

use fastrand::Rng;
use planish_interp::{Number, Scalar, Setup, SpecConstant};

use crate::Settings;
use crate::values::instead_of;

pub fn first(settings: &Settings) -> Setup {
    let default = Setup::default();
    let subgroup_size = settings.subgroup_size.unwrap_or(default.subgroup_size);
    Setup { constants: settings.constants.clone(), subgroup_size, ..default }
}

/// Gives each constant that is declared with several defaults the largest. The size of a workgroup is
/// often 1 by default, beside a constant with the same id and the value that was meant.
pub fn unify(setup: &mut Setup, open: &[&SpecConstant]) {
    let mut defaults: Vec<(u32, u64)> = open.iter().map(|constant| (constant.id, constant.default)).collect();
    defaults.sort_unstable();
    defaults.dedup();
    let split = defaults.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1 && !gives(setup, alike[0].0));
    setup.constants.extend(split.filter_map(|alike| alike.last().copied()).collect::<Vec<_>>());
}

/// Changes one of the things that the settings leave open. `open` are the constants among them.
pub fn mutate(setup: &mut Setup, rng: &mut Rng, open: &[&SpecConstant], settings: &Settings) {
    let Some(&constant) = rng.choice(open).filter(|_| rng.u32(..8) != 0) else {
        setup.subgroup_size = settings.subgroup_size.unwrap_or(4 << rng.u32(..6));
        return;
    };
    let bits = match (constant.ty, rng.u32(..4)) {
        (Scalar::Bool, _) => rng.bool().into(),
        // Constants that must be equal, or multiples of each other, often have such defaults.
        (_, 0) => rng.choice(open).filter(|other| other.ty == constant.ty).unwrap_or(&constant).default,
        (Scalar::Int(_), 1) => rng.u64(..5),
        (Scalar::Int(_), 2) => 1 << rng.u32(..8),
        (ty, _) => instead_of(rng, Number { ty, bits: constant.default }),
    };
    set(setup, constant.id, bits);
}

pub fn gives(setup: &Setup, id: u32) -> bool {
    setup.constants.iter().any(|&(given, _)| given == id)
}

pub fn set(setup: &mut Setup, id: u32, bits: u64) {
    setup.constants.retain(|&(given, _)| given != id);
    setup.constants.push((id, bits));
}
