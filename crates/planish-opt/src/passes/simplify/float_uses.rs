//! Which instructions of a body feed an `Invariant` output or a test for NaN or infinity. Each slice is taken only if
//! the module has such a use, and only once a rule asks.

use std::cell::OnceCell;

use planish_ir::analysis::{Slice, Slicer};
use planish_ir::{Code, FunctionId, Functions, Globals, Structure, Value, View};

use crate::context::Context;

pub struct FloatUses<'a> {
    functions: &'a Functions,
    function: FunctionId,
    body: &'a Code,
    structure: &'a Structure,
    invariant: LazySlice<'a>,
    tested: LazySlice<'a>,
}

type LazySlice<'a> = (Option<&'a Slicer>, OnceCell<Slice>);

impl<'a> FloatUses<'a> {
    pub fn new<'c: 'a>(cx: &Context<'c>, body: &'a Code, structure: &'a Structure) -> FloatUses<'a> {
        let invariant = (cx.calls.invariant_outputs.as_ref(), OnceCell::new());
        let tested = (cx.calls.float_tests.as_ref(), OnceCell::new());
        FloatUses { functions: cx.functions, function: cx.function, body, structure, invariant, tested }
    }

    pub fn feeds_invariant_output(&self, globals: &Globals, at: Value) -> bool {
        self.contains(&self.invariant, globals, at)
    }

    pub fn feeds_test(&self, globals: &Globals, at: Value) -> bool {
        self.contains(&self.tested, globals, at)
    }

    fn contains(&self, (slicer, slice): &LazySlice, globals: &Globals, at: Value) -> bool {
        let Some(slicer) = slicer else { return false };
        let view = View::new(globals, self.body);
        slice.get_or_init(|| slicer.slice(self.functions, self.function, view, self.structure)).contains(at)
    }
}
