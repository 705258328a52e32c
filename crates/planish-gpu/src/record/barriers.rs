//! Reports a barrier that some invocations of a workgroup might come to without the others.

use planish_ir::analysis::{Across, Position, Uniformity};
use planish_ir::{Module, Op};

use super::{Recording, Site};
use crate::error::{Error, Result};

impl Recording {
    /// `module` is this recording [with its arguments](Recording::with_arguments).
    pub fn check_barriers(&self, kernel: &str, module: &Module) -> Result<()> {
        if !module.functions.values().any(|function| function.body.contains_op(Op::ControlBarrier)) {
            return Ok(());
        }
        let uniformities = Uniformity::of_module(module, Across::Workgroup, &self.interface.uniform_loads);
        for (function, uniformity) in &uniformities {
            for at in module.functions[function].body.find_all(Op::ControlBarrier) {
                let Some(divergence) = uniformity.control_divergence(at) else { continue };
                let source = self.site_of(divergence.source);
                let condition = divergence.branch.map_or(self.site, |branch| self.site_of(branch));
                let cause = format!(
                    "some invocations may not come to this barrier: the condition at {condition} depends on the value \
                     made at {source}, which differs between them"
                );
                let hint = "move the barrier out of the branch or loop, or have one invocation decide, and read that \
                            with `Shared::uniform_at`";
                return Err(Error::mistake(kernel, self.site_of(Position { function, at }), cause, hint));
            }
        }
        Ok(())
    }

    fn site_of(&self, position: Position) -> Site {
        self.sites[position.function].get(position.at.index()).copied().unwrap_or(self.site)
    }
}
