//! Planish's IR to naga's.
//!
//! An instruction becomes an expression where it stands, so a value is computed once and nothing changes
//! order. `variables` chooses a variable for each value that merges, and `exits` decides how each
//! construct is left. `control` and `instructions` then walk the body once, and `runtime` keeps WGSL from
//! evaluating, and so rejecting, what the original left until it ran. `spirv` has what only that input needs.

mod arithmetic;
mod composites;
mod constants;
mod control;
mod exits;
mod function;
mod instructions;
mod runtime;
mod spirv;
mod switches;
mod types;
mod variables;

use naga::diagnostic_filter::{DiagnosticFilterNode, Severity};
use naga::{Expression, GlobalVariable, Handle, Span};
use planish_ir::{FunctionId, Module, Op, PerFunction, PrimaryMap};
use planish_spec::binary::decode_string;
use rustc_hash::FxHashSet;

use crate::Target;
use crate::bridge::Bridge;
use crate::error::{Result, lacks};
use function::Lowering;

/// What lowering one module keeps between its functions.
struct Context<'a> {
    ir: &'a Module,
    bridge: Bridge,
    target: Target,
    names: Names,
    layouter: naga::proc::Layouter,
    /// By the index of each function that has been lowered.
    callees: PrimaryMap<FunctionId, Option<Callee>>,
    global_uses: spirv::GlobalUses,
    /// How deeply the conversions of types and constants are nested now.
    depth: usize,
}

struct Callee {
    handle: Handle<naga::Function>,
    /// It, or a function that it calls, may be called only in uniform control flow.
    needs_uniformity: bool,
    variables: FxHashSet<Handle<GlobalVariable>>,
}

/// Which local values keep their names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Names {
    None,
    /// Of values, those that are used more than once. naga's writers give each named one a statement.
    #[default]
    Shared,
    All,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct LowerOptions {
    pub target: Target,
    pub names: Names,
    /// For SPIR-V input, keep the resources that nothing uses.
    pub preserve_bindings: bool,
}

/// `bridge` is what [`Source::import`](crate::Source::import) gave, or `None` for a module read from SPIR-V.
pub fn lower(mut ir: Module, bridge: Option<Bridge>, options: LowerOptions) -> Result<naga::Module> {
    let entries: Vec<FunctionId> = ir.entry_points().collect();
    let order = callees_first(&ir, entries.iter().chain(bridge.iter().flat_map(|bridge| &bridge.exports)))?;
    let is_spirv = bridge.is_none();
    if is_spirv {
        crate::carried::check(&ir, &order)?;
        crate::relayout::run(&mut ir, &order, options.target)?;
    }
    let ir = &ir;
    let mut cx = Context {
        ir,
        bridge: bridge.unwrap_or_default(),
        target: options.target,
        names: options.names,
        layouter: Default::default(),
        callees: ir.functions.iter().map(|_| None).collect(),
        global_uses: Default::default(),
        depth: 0,
    };
    if is_spirv {
        cx.declare_spirv(&order, options.preserve_bindings)?;
    }
    cx.spread_diagnostic_filters();
    for &index in order.iter().filter(|index| !entries.contains(index)) {
        let (function, needs_uniformity, variables) = Lowering::new(&mut cx, index).function(None)?;
        let handle = cx.bridge.module.functions.append(function, Span::UNDEFINED);
        cx.callees[index] = Some(Callee { handle, needs_uniformity, variables });
    }
    for entry in std::mem::take(&mut cx.bridge.entries) {
        let (mut function, _, used) = Lowering::new(&mut cx, entry.function).function(Some(&entry))?;
        let mut resources: Vec<_> = entry.resources.iter().copied().filter(|it| !used.contains(it)).collect();
        if cx.target == Target::Wgsl {
            // A pointer that leads to no access is not written.
            resources.extend(used.iter().filter(|&&it| cx.bridge.module.global_variables[it].binding.is_some()));
        }
        resources.sort_unstable();
        for resource in resources {
            let mention = function.expressions.append(Expression::GlobalVariable(resource), Span::UNDEFINED);
            function.named_expressions.insert(mention, "binding".into());
        }
        cx.bridge.module.entry_points.push(naga::EntryPoint { function, ..entry.shell });
    }
    Ok(cx.bridge.module)
}

fn callees_first<'a>(ir: &Module, roots: impl Iterator<Item = &'a FunctionId>) -> Result<Vec<FunctionId>> {
    let (mut order, mut is_done) = (Vec::new(), PerFunction::new());
    let mut pending: Vec<(FunctionId, bool)> = roots.map(|&root| (root, false)).collect();
    pending.reverse();
    while let Some((index, has_callees)) = pending.pop() {
        let body = &ir.functions[index].body;
        match is_done[index] {
            _ if has_callees => {
                is_done[index] = Some(true);
                order.push(index);
            }
            Some(true) => {}
            Some(false) => return Err(lacks("a recursive function")),
            None if !ir.functions[index].is_defined() => return Err(lacks("a function with no body")),
            None => {
                is_done[index] = Some(false);
                pending.push((index, true));
                let calls = body.iter().rev().filter(|&at| body[at].op == Op::FunctionCall);
                pending.extend(calls.filter_map(|at| Some((ir.globals.as_function(body.values(at)[0])?, false))));
            }
        }
    }
    Ok(order)
}

impl Context<'_> {
    fn name(&self, inst: &planish_ir::Inst) -> Option<String> {
        let notes = &self.ir.globals.notes;
        let mut name = decode_string(notes.get(notes.source(inst.origin).name.some()?).2);
        // glslang adds the types of a function's parameters.
        name.truncate(name.find('(').unwrap_or(name.len()));
        Some(name).filter(|name| !name.is_empty())
    }

    fn has_names(&self) -> bool {
        self.names != Names::None
    }

    fn local_name(&self, inst: &planish_ir::Inst) -> Option<String> {
        if self.has_names() { self.name(inst) } else { None }
    }

    /// Inlining may have moved a function's code anywhere, so what was allowed in one function is allowed in all.
    fn spread_diagnostic_filters(&mut self) {
        let module = &mut self.bridge.module;
        for node in module.diagnostic_filters.take().into_inner() {
            let is_same = |it: &DiagnosticFilterNode| it.inner.triggering_rule == node.inner.triggering_rule;
            if node.inner.new_severity != Severity::Error && module.diagnostic_filters.fetch_if(is_same).is_none() {
                let node = DiagnosticFilterNode { parent: module.diagnostic_filter_leaf, ..node };
                module.diagnostic_filter_leaf = Some(module.diagnostic_filters.append(node, Span::UNDEFINED));
            }
        }
    }
}
