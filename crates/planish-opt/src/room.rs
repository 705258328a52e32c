//! Limits on growth that hold for a whole module, where a pass's own budget is for one place.

use std::cell::Cell;

use planish_ir::Module;

/// A number of instructions that may still be copied.
#[derive(Clone, Debug)]
pub struct Room(Cell<usize>);

impl Room {
    /// Uses up room for this many instructions, unless too little is left.
    pub fn take(&self, instructions: usize) -> bool {
        let Some(left) = self.0.get().checked_sub(instructions) else { return false };
        self.0.set(left);
        true
    }
}

#[derive(Clone, Debug)]
pub struct Rooms {
    /// For the loops that ask to be unrolled.
    pub hinted_loops: Room,
    /// For the functions that are inlined because they hide a copy of a buffer's data.
    pub hidden_copies: Room,
}

impl Rooms {
    pub fn of(module: &Module) -> Rooms {
        let size: usize = module.functions.values().map(|function| function.body.len()).sum();
        Rooms { hinted_loops: Room(Cell::new(1 << 19)), hidden_copies: Room(Cell::new(4 * size + (1 << 14))) }
    }
}
