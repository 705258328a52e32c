//! Turns early exits from a `Block` into `if` and `else`, and so removes the block.
//!
//! ```text
//! r = Block { If c { A; Exit block (x) }  B; Exit block (y) }    r = If c { A; Exit (x) } else { B; Exit (y) }
//! Block { Loop { .. Exit block .. Exit loop }  Exit block }      Loop { .. Exit loop .. Exit loop }
//! ```
//!
//! That is what early returns and `continue` become. It applies only if no code need be copied and every
//! exit goes. Invocations that left early now also wait at the inner `End`s, with nothing to run between
//! those and the block's own. The cost is linear.

use planish_ir::Code;
use planish_ir::exits::{Budget, nest_blocks};

use crate::context::{Analyses, Context};

/// A block with more exits than this is smaller as it is, and a flag would hide the exit from other passes.
const BUDGET: Budget = Budget { steps: 6, flags: 0 };

pub fn run(cx: &mut Context, body: &mut Code, analyses: &Analyses) -> bool {
    nest_blocks(cx.globals, body, &analyses.structure, BUDGET, |_| true)
}
