//! Makes a copy of a module in which nothing depends on an override.
//!
//! Code gets an override's value by calling a function, its *getter*. If the default depends on other
//! overrides, the getter computes it. An array gets a length that occurs nowhere else in the module.

use naga::valid::ModuleInfo;
use naga::{
    Arena, ArraySize, Block, Expression, Function, FunctionResult, Handle, Literal, Module, Override, Span, Statement,
    Type, TypeInner,
};
use rustc_hash::FxHashSet;

use crate::Source;
use crate::error::{Result, lacks, with_causes};
use crate::operands::{self, Expr, copy_tree, emit};

/// With an override's index, the name of its getter. No name in WGSL starts like this.
pub const GETTER: &str = "__override";

pub struct Hidden {
    pub module: Module,
    pub info: ModuleInfo,
    /// The stand-in for each override that is the length of an array.
    pub lengths: Vec<(Handle<Override>, u32)>,
}

pub fn hide_overrides(source: &Source) -> Result<Hidden> {
    let original = &source.module;
    let mut module = original.clone();
    let open = depends_on_overrides(&original.global_expressions);

    let mut getters = Vec::new();
    for (handle, it) in original.overrides.iter() {
        let (name, result) = (format!("{GETTER}{}", handle.index()), FunctionResult { ty: it.ty, binding: None });
        let mut getter = Function { name: Some(name), result: Some(result), ..Function::default() };
        let mut add = |expression| emit(&mut getter.expressions, &mut getter.body, expression);
        let value = match it.init {
            Some(init) => copy_tree(&original.global_expressions, init, add),
            None => add(Expression::ZeroValue(it.ty)),
        };
        getter.body.push(Statement::Return { value: Some(value) }, Span::UNDEFINED);
        getters.push(getter);
    }
    let getters = operands::prepend_functions(&mut module, getters);

    for (variable, init) in module.global_variables.iter_mut().map(|(handle, it)| (handle, &mut it.init)) {
        let Some(init) = init.take_if(|init| open[init.index()]) else { continue };
        for entry in &mut module.entry_points {
            initialise(&mut entry.function, Expression::GlobalVariable(variable), &original.global_expressions, init);
        }
    }
    operands::functions_mut(&mut module).for_each(|function| call_getters(function, &getters));
    module.entry_points.iter_mut().for_each(|entry| entry.workgroup_size_overrides = None);
    for (handle, expression) in module.global_expressions.iter_mut().filter(|(handle, _)| open[handle.index()]) {
        let ty = &source.info[handle];
        let inner = ty.inner_with(&module.types).clone();
        let ty = ty.handle().unwrap_or_else(|| module.types.insert(Type { name: None, inner }, Span::UNDEFINED));
        *expression = Expression::ZeroValue(ty);
    }
    let lengths = choose_lengths(&mut module);

    let info = crate::validation::validate(&module);
    let info = info.map_err(|error| lacks(format!("this use of overrides ({})", with_causes(error.as_inner()))))?;
    Ok(Hidden { module, info, lengths })
}

fn depends_on_overrides(arena: &Arena<Expression>) -> Vec<bool> {
    let mut open: Vec<bool> = Vec::with_capacity(arena.len());
    for (_, expression) in arena.iter() {
        let mut depends = matches!(expression, Expression::Override(_));
        operands::of_expression(expression, |operand| depends |= open[operand.index()]);
        open.push(depends);
    }
    open
}

/// Stores a copy of `value` in a variable, before anything else that the function does.
fn initialise(function: &mut Function, variable: Expression, arena: &Arena<Expression>, value: Expr) {
    let mut start = Block::new();
    let mut add = |expression| emit(&mut function.expressions, &mut start, expression);
    let store = Statement::Store { pointer: add(variable), value: copy_tree(arena, value, add) };
    start.push(store, Span::UNDEFINED);
    function.body.splice(..0, start);
}

fn call_getters(function: &mut Function, getters: &[Handle<Function>]) {
    let (arena, open) = (function.expressions.clone(), depends_on_overrides(&function.expressions));
    for variable in function.local_variables.iter().map(|(handle, _)| handle).collect::<Vec<_>>() {
        if let Some(init) = function.local_variables[variable].init.take_if(|init| open[init.index()]) {
            initialise(function, Expression::LocalVariable(variable), &arena, init);
        }
    }
    let mut calls = Block::new();
    for (result, expression) in function.expressions.iter_mut() {
        if let Expression::Override(it) = *expression {
            let function = getters[it.index()];
            *expression = Expression::CallResult(function);
            calls.push(Statement::Call { function, arguments: Vec::new(), result: Some(result) }, Span::UNDEFINED);
        }
    }
    function.body.splice(..0, calls);
}

/// naga writes a length, and one less for a clamp. Neither may be a number that it writes for another reason.
fn choose_lengths(module: &mut Module) -> Vec<(Handle<Override>, u32)> {
    const FIRST: u32 = 70_001;
    let (mut taken, mut lengths) = (FxHashSet::default(), Vec::new());
    let arenas = operands::functions(module).map(|function| &function.expressions).chain([&module.global_expressions]);
    for (_, expression) in arenas.flat_map(Arena::iter) {
        match *expression {
            Expression::Literal(Literal::U32(index)) | Expression::AccessIndex { index, .. } => _ = taken.insert(index),
            Expression::Literal(Literal::I32(index)) => _ = taken.insert(index as u32),
            _ => {}
        }
    }
    for (_, ty) in module.types.iter() {
        match ty.inner {
            TypeInner::Array { size, .. } | TypeInner::BindingArray { size, .. } => match size {
                ArraySize::Constant(len) => taken.extend([len.get(), len.get() - 1]),
                ArraySize::Pending(it) if !lengths.contains(&it) => lengths.push(it),
                _ => {}
            },
            _ => {}
        }
    }
    let free = (FIRST..).step_by(2).filter(|len| !taken.contains(len) && !taken.contains(&(len - 1)));
    let lengths: Vec<_> = lengths.into_iter().zip(free).collect();
    for &(it, len) in &lengths {
        let len = crate::overrides::literal(crate::overrides::scalar_of(module, &module.overrides[it]), len.into());
        module.overrides[it].init = Some(module.global_expressions.append(Expression::Literal(len), Span::UNDEFINED));
    }
    lengths
}
