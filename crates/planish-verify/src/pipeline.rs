//! What is fixed before a module is loaded: its specialisation constants and the size of a subgroup.

use fastrand::Rng;
use planish_interp::{Number, Scalar, SpecConstant};

use crate::Settings;
use crate::values::instead_of;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pipeline {
    pub constants: Vec<(u32, u64)>,
    pub subgroup_size: u32,
}

impl Pipeline {
    pub fn first(settings: &Settings) -> Pipeline {
        Pipeline { constants: settings.constants.clone(), subgroup_size: settings.subgroup_size.unwrap_or(32) }
    }

    /// Gives each constant that is declared with several defaults the largest. The size of a workgroup is
    /// often 1 by default, beside a constant with the same id and the value that was meant.
    pub fn unify(&mut self, open: &[&SpecConstant]) {
        let mut defaults: Vec<(u32, u64)> = open.iter().map(|constant| (constant.id, constant.default)).collect();
        defaults.sort_unstable();
        defaults.dedup();
        let split = defaults.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1 && !self.gives(alike[0].0));
        self.constants.extend(split.filter_map(|alike| alike.last().copied()).collect::<Vec<_>>());
    }

    /// Changes one of the things that the settings leave open. `open` are the constants among them.
    pub fn mutate(&mut self, rng: &mut Rng, open: &[&SpecConstant], settings: &Settings) {
        let Some(&constant) = rng.choice(open).filter(|_| rng.u32(..8) != 0) else {
            self.subgroup_size = settings.subgroup_size.unwrap_or(4 << rng.u32(..6));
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
        self.set(constant.id, bits);
    }

    pub fn gives(&self, id: u32) -> bool {
        self.constants.iter().any(|&(given, _)| given == id)
    }

    pub fn set(&mut self, id: u32, bits: u64) {
        self.constants.retain(|&(given, _)| given != id);
        self.constants.push((id, bits));
    }
}
