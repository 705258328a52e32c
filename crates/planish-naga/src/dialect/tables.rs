//! Constant arrays with more elements than naga lets one constructor have.
//!
//! naga reads such a table as a private variable, which it cannot evaluate too soon, and as short constants that
//! hold its parts. The module then gets the one constant that the source has.

use naga::{Constant, Expression, Function, GlobalVariable, Handle, Module, Span, Statement};
use rustc_hash::FxHashMap;

use super::tokens::Tokens;
use crate::operands::{self, Expr};

/// naga's limit, which is the least that WGSL allows.
const MAX_ELEMENTS: usize = 2047;

pub struct Table {
    name: String,
    parts: Vec<String>,
}

/// Splits each long `const name = array<T, N>(...)` at module scope.
pub fn split(tokens: &mut Tokens) -> Vec<Table> {
    let starts: Vec<usize> = tokens.siblings(0).filter(|&at| tokens.get(at) == "const").collect();
    starts.into_iter().filter_map(|start| split_one(tokens, start)).collect()
}

fn split_one(tokens: &mut Tokens, start: usize) -> Option<Table> {
    let end = tokens.semicolon(start + 2)?;
    let equals = (start..end).find(|&at| tokens.get(at) == "=")?;
    let open = tokens.siblings(equals).take_while(|&at| at < end).find(|&at| tokens.closer(at) == end - 1)?;
    if !tokens.are(equals + 1, &["array", "<"]) || tokens.get(open) != "(" {
        return None;
    }
    let before_length = (equals..open).rfind(|&at| tokens.get(at) == ",")?;
    // A comma may follow the last element.
    let inside = tokens.siblings(open + 1).take_while(|&at| at < end - 2);
    let commas: Vec<usize> = inside.filter(|&at| tokens.get(at) == ",").collect();
    let count = commas.len() + 1;
    if count <= MAX_ELEMENTS {
        return None;
    }

    let name = tokens.get(start + 1);
    let (ty, element) = (tokens.spelling(equals + 1..open), tokens.spelling(equals + 3..before_length));
    let mut parts = Vec::new();
    for first in (0..count).step_by(MAX_ELEMENTS) {
        let part = format!("{name}_from_{first}_on");
        let head = format!("const {part} = array<{element}, {}>(", MAX_ELEMENTS.min(count - first));
        match first {
            0 => tokens.replace(start..open + 1, format!("var<private> {name}: {ty}; {head}")),
            _ => tokens.replace(commas[first - 1]..commas[first - 1] + 1, format!("); {head}")),
        }
        parts.push(part);
    }
    Some(Table { name: name.into(), parts })
}

/// Gives `None` if naga's module does not have the parts in the expected form.
pub fn join(module: &mut Module, tables: &[Table]) -> Option<()> {
    if tables.is_empty() {
        return Some(());
    }
    // The operands of some exotic statements cannot be visited.
    if crate::import::exotic_feature(module).is_some() {
        return None;
    }
    let values: FxHashMap<_, _> =
        module.constants.iter().filter_map(|(_, it)| Some((it.name.clone()?, it.init))).collect();
    let variables: FxHashMap<_, _> =
        module.global_variables.iter().filter_map(|(handle, it)| Some((it.name.clone()?, handle))).collect();
    let mut constants = FxHashMap::default();
    for table in tables {
        let mut components = Vec::new();
        for part in &table.parts {
            let Expression::Compose { components: elements, .. } = &module.global_expressions[*values.get(part)?]
            else {
                return None;
            };
            components.extend(elements);
        }
        let variable = *variables.get(&table.name)?;
        let (name, ty) = (module.global_variables[variable].name.take(), module.global_variables[variable].ty);
        let init = module.global_expressions.append(Expression::Compose { ty, components }, Span::UNDEFINED);
        constants.insert(variable, module.constants.append(Constant { name, ty, init }, Span::UNDEFINED));
    }

    for function in operands::functions_mut(module) {
        read_constants(function, &constants);
    }
    Some(())
}

/// A pointer into a table becomes the value there, and stands for each load of it.
fn read_constants(function: &mut Function, constants: &FxHashMap<Handle<GlobalVariable>, Handle<Constant>>) {
    let expressions = &mut function.expressions;
    let mut loads = FxHashMap::default();
    for (at, expression) in expressions.iter() {
        if let &Expression::Load { pointer } = expression
            && let Expression::GlobalVariable(variable) = operands::root(expressions, pointer)
            && constants.contains_key(variable)
        {
            loads.insert(at, pointer);
        }
    }
    let forward = |operand: &mut Expr| *operand = loads.get(operand).copied().unwrap_or(*operand);
    for (&load, &(mut pointer)) in &loads {
        // It will be unused, but must still be valid.
        while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } = expressions[pointer] {
            pointer = base;
        }
        *expressions.get_mut(load) = Expression::AccessIndex { base: pointer, index: 0 };
    }
    function.named_expressions.retain(|at, _| !loads.contains_key(at));
    for (_, expression) in expressions.iter_mut() {
        operands::of_expression_mut(expression, forward);
        if let Expression::GlobalVariable(variable) = expression
            && let Some(&constant) = constants.get(variable)
        {
            *expression = Expression::Constant(constant);
        }
    }
    operands::each_statement_mut(&mut function.body, |statement| {
        operands::of_statement_mut(statement, forward);
        if let Statement::Loop { break_if: Some(condition), .. } = statement {
            forward(condition);
        }
    });
}
