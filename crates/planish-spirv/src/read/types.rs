//! Declines the types that passes are not prepared for.

use planish_ir::{Decorations, Globals, Shape, Type, Value};
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::limits::MAX_TYPE_DEPTH;

/// Gives the first such type, and the cause. Each global must have passed its own check.
pub fn check(globals: &Globals) -> Result<(), (Value, String)> {
    let mut depths = vec![0; globals.len()];
    let mut numeric = FxHashSet::with_capacity_and_hasher(28, FxBuildHasher);
    for at in globals.iter() {
        let (inst, parts) = (&globals[at], globals.values(at));
        match globals.shape(Type(at)) {
            // Depth restarts at a pointer, because it may lead back to its own struct.
            Shape::None | Shape::Pointer { .. } => continue,
            // Passes look these types up by their contents, so each must be unique.
            Shape::Bool | Shape::Int { .. } | Shape::Float { .. } | Shape::Vector { .. }
                if inst.decorations != Decorations::NONE || !numeric.insert((inst.op, parts, globals.literals(at))) =>
            {
                return Err((at, format!("this {} is decorated, or is declared twice", inst.op)));
            }
            _ => {}
        }
        depths[at.index()] = parts.iter().map(|part| depths[part.index()] + 1).max().unwrap_or(0);
        if depths[at.index()] > MAX_TYPE_DEPTH {
            return Err((at, format!("types are nested past the limit of {MAX_TYPE_DEPTH} levels")));
        }
    }
    Ok(())
}
