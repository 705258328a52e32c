//! The grid, and an invocation's place in it.

use planish_ir::{Inst, Op, Value};
use planish_spec::{BuiltIn, Decoration, StorageClass};

use super::{Grid, MAIN, Recorder};
use crate::data::{Kind, Layout};
use crate::error::Result;

/// The most invocations that any device puts in a workgroup.
const MAX_WORKGROUP_SIZE: u32 = 1024;

impl Recorder {
    pub fn built_in(&mut self, built_in: u32) -> Value {
        let is_vector = matches!(built_in, BuiltIn::WorkgroupId | BuiltIn::NumWorkgroups | BuiltIn::LocalInvocationId);
        let ty = self.ty(if is_vector { Layout::Vector(Kind::U32, 3) } else { Layout::Scalar(Kind::U32) });
        if !self.built_ins.contains_key(&built_in) {
            let pointer = self.globals.pointer_type(StorageClass::Input, ty);
            let inst = self.decorated(Inst::new(Op::Variable, pointer), &[&[Decoration::BuiltIn, built_in]]);
            self.built_ins.insert(built_in, self.globals.declare(inst, &[], &[StorageClass::Input]));
        }
        self.load(self.built_ins[&built_in])
    }

    pub fn open_grid(&mut self, count: Value, workgroup_size: u32, counts_groups: bool) -> Result<()> {
        if let Some(first) = self.interface.grid {
            let cause = format!("there is a second grid; the first is at {}", first.site);
            return self.fail(cause, "use `for_` for a loop within an invocation, and another kernel for another step");
        } else if self.current != MAIN || !self.frame().constructs.is_empty() {
            return self.fail("the grid stands in a branch, a loop or a function", "move that inside the grid");
        }
        self.interface.grid = Some(Grid { count, counts_groups, workgroup_size, site: self.site });
        self.is_in_grid = true;
        self.interface.check_workgroup_size(&self.name, "any device", MAX_WORKGROUP_SIZE)
    }

    pub fn close_grid(&mut self) {
        self.is_in_grid = false;
    }

    /// `user` says what needs there to be whole workgroups.
    pub fn workgroup_size(&self, user: &str) -> Result<u32> {
        match self.interface.grid {
            Some(grid) if grid.counts_groups && self.is_in_grid => Ok(grid.workgroup_size),
            _ => self.fail(
                format!("{user} is used outside `for_each_group`"),
                "`for_each` runs only some invocations of its last workgroup: use `for_each_group`, and put this inside it",
            ),
        }
    }

    pub(super) fn note_write(&mut self) {
        if self.current != MAIN || !self.is_in_grid {
            let site = self.site;
            self.frame_mut().write.get_or_insert(site);
        }
    }
}
