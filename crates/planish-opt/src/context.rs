//! What a pass is given besides the body that it changes.

use std::cell::{Cell, OnceCell};

use planish_ir::{Code, FunctionId, Functions, Globals, Module, Structure, Value, View};

use crate::analysis::calls::CallGraph;
use crate::analysis::effect_map::EffectMap;
use crate::analysis::privates;

/// What to optimise for, where speed and size conflict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// `-O`
    #[default]
    Speed,
    /// `-Os`
    Size,
}

pub struct Context<'a> {
    pub globals: &'a mut Globals,
    /// Every function. The body of the current one is missing, because the pass has it.
    pub functions: &'a Functions,
    /// The current one.
    pub function: FunctionId,
    pub calls: &'a CallGraph,
    pub goal: Goal,
    may_own_privates: &'a Cell<bool>,
}

impl Context<'_> {
    /// Gives `work` the body of one function, and its context.
    pub fn lend<T>(
        module: &mut Module,
        calls: &CallGraph,
        goal: Goal,
        index: FunctionId,
        work: impl FnOnce(&mut Context, &mut Code) -> T,
    ) -> T {
        let mut body = std::mem::take(&mut module.functions[index].body);
        let may_own_privates = &calls.nodes[index].may_own_privates;
        let result = work(
            &mut Context {
                globals: &mut module.globals,
                functions: &module.functions,
                function: index,
                calls,
                goal,
                may_own_privates,
            },
            &mut body,
        );
        module.functions[index].body = body;
        result
    }

    #[inline]
    pub fn view<'a>(&'a self, body: &'a Code) -> View<'a> {
        View::new(self.globals, body)
    }

    /// The `Private` variables that are as good as this function's own, in order.
    pub fn owned_privates(&self, body: &Code) -> Vec<Value> {
        let owned =
            if self.may_own_privates.get() { privates::owned(self.globals, self.functions, body) } else { Vec::new() };
        self.may_own_privates.set(!owned.is_empty());
        owned
    }
}

/// The analyses of a body, kept from one pass to the next for as long as it does not change.
pub struct Analyses {
    pub structure: Structure,
    effect_map: OnceCell<EffectMap>,
}

impl Analyses {
    pub fn of(body: &Code) -> Analyses {
        Analyses { structure: Structure::of(body), effect_map: OnceCell::new() }
    }

    /// A pass must ask for this before its first edit.
    pub fn effect_map(&self, view: View) -> &EffectMap {
        self.effect_map.get_or_init(|| EffectMap::of(view, &self.structure))
    }
}
