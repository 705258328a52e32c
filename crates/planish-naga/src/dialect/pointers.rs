//! Parameters that point into buffers and workgroup memory, which naga lacks.
//!
//! Such a pointer always leads into one global variable, so the function gets a copy for each variable and path
//! that it is called with. The path's run-time indices become its parameters.
//!
//! ```text
//! fn get(p: ptr<workgroup, u32>) -> u32 { return *p; }        fn get(i: u32) -> u32 { return tile[i].a; }
//! get(&tile[k].a)                                             get(k)
//! ```

use naga::front::Typifier;
use naga::proc::ResolveContext;
use naga::{
    AddressSpace, Arena, Block, Expression, Function, FunctionArgument, GlobalVariable, Handle, Module, Range, Scalar,
    Span, Statement, Type, TypeInner,
};
use rustc_hash::FxHashMap;

use crate::operands::{self, Expr};

/// In expressions and statements, for all the copies together.
const MAX_SIZE: usize = 1 << 22;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Constant(u32),
    Variable(Scalar),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Path {
    root: Handle<GlobalVariable>,
    steps: Vec<Step>,
}

/// A function, and the path of each argument that is such a pointer.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Instance {
    function: Handle<Function>,
    paths: Vec<Option<Path>>,
}

#[derive(Default)]
struct Instances {
    list: Vec<Instance>,
    numbers: FxHashMap<Instance, usize>,
}

impl Instances {
    fn number(&mut self, instance: Instance) -> usize {
        *self.numbers.entry(instance).or_insert_with_key(|instance| {
            self.list.push(instance.clone());
            self.list.len() - 1
        })
    }
}

fn is_restricted(module: &Module, argument: &FunctionArgument) -> bool {
    let space = module.types[argument.ty].inner.pointer_space();
    !matches!(space, None | Some(AddressSpace::Function | AddressSpace::Private))
}

/// A library is left alone, since its callers are not known.
pub fn specialise(module: &mut Module) -> Result<(), String> {
    let is_plain = |function: &Function| !function.arguments.iter().any(|it| is_restricted(module, it));
    if module.functions.iter().all(|(_, function)| is_plain(function))
        || module.entry_points.is_empty()
        || crate::import::exotic_feature(module).is_some()
    {
        return Ok(());
    }
    let mut instances = Instances::default();
    let mut entries: Vec<(Function, Vec<usize>)> = Vec::new();
    for mut function in module.entry_points.iter().map(|entry| entry.function.clone()) {
        let callees = pass_indices(module, &mut function, &mut instances)?;
        entries.push((function, callees));
    }
    let (mut copies, mut size) = (Vec::new(), 0);
    while let Some(instance) = instances.list.get(copies.len()).cloned() {
        let mut function = instantiate(module, &instance);
        size += function.expressions.len() + 1;
        operands::each_statement(&function.body, |_| size += 1);
        if size > MAX_SIZE {
            return Err("functions that take pointers are called in too many ways".into());
        }
        let callees = pass_indices(module, &mut function, &mut instances)?;
        copies.push((instance.function, copies.len(), function, callees));
    }

    // Callees come first, as they did.
    copies.sort_by_key(|&(original, ..)| original);
    let (mut functions, mut handles) = (Arena::new(), FxHashMap::default());
    for (original, number, mut function, callees) in copies {
        redirect(&mut function, callees.iter().map(|callee| handles[callee]));
        handles.insert(number, functions.append(function, module.functions.get_span(original)));
    }
    for (entry, (mut function, callees)) in module.entry_points.iter_mut().zip(entries) {
        redirect(&mut function, callees.iter().map(|callee| handles[callee]));
        entry.function = function;
    }
    module.functions = functions;
    Ok(())
}

/// Gives each call indices in place of its pointers. Returns the instance that each is to call.
fn pass_indices(module: &Module, function: &mut Function, instances: &mut Instances) -> Result<Vec<usize>, String> {
    let Function { expressions, local_variables, arguments: parameters, body, .. } = function;
    let (context, mut types) = (ResolveContext::with_locals(module, local_variables, parameters), Typifier::new());
    let mut path_of = |mut at: Expr, indices: &mut Vec<Expr>| {
        let (mut steps, first) = (Vec::new(), indices.len());
        loop {
            match expressions[at] {
                Expression::AccessIndex { base, index } => {
                    steps.push(Step::Constant(index));
                    at = base;
                }
                Expression::Access { base, index } => {
                    types.grow(index, expressions, &context).ok()?;
                    steps.push(Step::Variable(types.get(index, &module.types).scalar()?));
                    indices.push(index);
                    at = base;
                }
                Expression::GlobalVariable(root) => {
                    steps.reverse();
                    indices[first..].reverse();
                    return Some(Path { root, steps });
                }
                _ => return None,
            }
        }
    };
    let (mut callees, mut outcome) = (Vec::new(), Ok(()));
    operands::each_statement_mut(body, |statement| {
        let Statement::Call { function, arguments, .. } = statement else { return };
        let (callee, mut paths, mut passed) = (&module.functions[*function], Vec::new(), Vec::new());
        for (&argument, parameter) in arguments.iter().zip(&callee.arguments) {
            let path = if is_restricted(module, parameter) { path_of(argument, &mut passed) } else { None };
            if path.is_none() {
                passed.push(argument);
            }
            paths.push(path);
        }
        if arguments.len() != callee.arguments.len() {
            outcome =
                Err(format!("`{}` is given the wrong number of arguments", callee.name.as_deref().unwrap_or_default()));
        }
        *arguments = passed;
        callees.push(instances.number(Instance { function: *function, paths }));
    });
    outcome.map(|()| callees)
}

fn redirect(function: &mut Function, mut callees: impl Iterator<Item = Handle<Function>>) {
    operands::redirect_calls(function, |own| callees.next().unwrap_or(own));
}

/// A copy of the function that starts by making its pointers.
fn instantiate(module: &mut Module, instance: &Instance) -> Function {
    let mut function = module.functions[instance.function].clone();
    let (mut arena, mut prologue) = (Arena::new(), Block::new());
    let mut add = |expression| operands::emit(&mut arena, &mut prologue, expression);
    let mut replacements: Vec<Expr> = Vec::new();
    for (argument, path) in std::mem::take(&mut function.arguments).into_iter().zip(&instance.paths) {
        let mut take = |argument: FunctionArgument| {
            function.arguments.push(argument);
            Expression::FunctionArgument(function.arguments.len() as u32 - 1)
        };
        let Some(path) = path else {
            replacements.push(add(take(argument)));
            continue;
        };
        let mut base = add(Expression::GlobalVariable(path.root));
        for &step in &path.steps {
            let access = match step {
                Step::Constant(index) => Expression::AccessIndex { base, index },
                Step::Variable(scalar) => {
                    let ty =
                        module.types.insert(Type { name: None, inner: TypeInner::Scalar(scalar) }, Span::UNDEFINED);
                    let index = add(take(FunctionArgument { name: Some("index".into()), ty, binding: None }));
                    Expression::Access { base, index }
                }
            };
            base = add(access);
        }
        replacements.push(base);
    }

    let mut moved: Vec<Expr> = Vec::new();
    for (_, mut expression, span) in function.expressions.drain() {
        operands::of_expression_mut(&mut expression, |operand| *operand = moved[operand.index()]);
        moved.push(match expression {
            Expression::FunctionArgument(index) => replacements[index as usize],
            _ => arena.append(expression, span),
        });
    }
    let renumber = |at: &mut Expr| *at = moved[at.index()];
    operands::each_statement_mut(&mut function.body, |statement| {
        operands::of_statement_mut(statement, renumber);
        operands::result_mut(statement, renumber);
        match statement {
            Statement::Emit(run) => {
                if let Some((first, last)) = run.first_and_last() {
                    *run = Range::new_from_bounds(moved[first.index()], moved[last.index()]);
                }
            }
            Statement::Loop { break_if: Some(condition), .. } => renumber(condition),
            _ => {}
        }
    });
    function.local_variables.iter_mut().filter_map(|(_, variable)| variable.init.as_mut()).for_each(renumber);
    let names = function.named_expressions.into_iter().map(|(at, name)| (moved[at.index()], name));
    function.named_expressions = names.collect();
    function.expressions = arena;
    function.body.splice(..0, prologue);
    function
}
