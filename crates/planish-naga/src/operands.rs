//! The operands of naga's expressions and statements, and the blocks that its statements hold.

use naga::{Arena, AtomicFunction, Block, Expression, GatherMode, Handle, ImageQuery, SampleLevel, Span, Statement};
use rustc_hash::FxHashMap;

pub type Expr = Handle<Expression>;

/// Defines a visitor twice: once to read the handles, and once to change them.
macro_rules! visitor {
    ($(#[$doc:meta])* $read:ident, $change:ident: |$node:ident: $ty:ty, $visit:ident: $item:ty| $body:expr) => {
        $(#[$doc])*
        #[inline]
        pub fn $read<'a>($node: &'a $ty, mut $visit: impl FnMut(&'a $item)) {
            $body
        }

        $(#[$doc])*
        pub fn $change<'a>($node: &'a mut $ty, mut $visit: impl FnMut(&'a mut $item)) {
            $body
        }
    };
}

/// Visits each handle, whether it is held plainly, in an `Option` or in a `Vec`.
macro_rules! each {
    ($visit:ident: $($one:ident)* $(; $($some:ident)*)?) => {{
        $($visit($one);)*
        $($($some.into_iter().for_each(&mut $visit);)*)?
    }};
}

visitor! {
    /// Visits the operands of an expression.
    of_expression, of_expression_mut: |expression: Expression, visit: Expr| match expression {
        Expression::Compose { components, .. } => each!(visit: ; components),
        Expression::Access { base, index } => each!(visit: base index),
        Expression::AccessIndex { base: only, .. }
        | Expression::Splat { value: only, .. }
        | Expression::Swizzle { vector: only, .. }
        | Expression::Load { pointer: only }
        | Expression::Unary { expr: only, .. }
        | Expression::Derivative { expr: only, .. }
        | Expression::Relational { argument: only, .. }
        | Expression::As { expr: only, .. }
        | Expression::Bitcast { expr: only, .. }
        | Expression::ArrayLength(only)
        | Expression::RayQueryVertexPositions { query: only, .. }
        | Expression::RayQueryGetIntersection { query: only, .. }
        | Expression::HitObjectQuery { hit_object: only, .. } => visit(only),
        Expression::ImageSample { image, sampler, coordinate, array_index, offset, level, depth_ref, .. } => {
            each!(visit: image sampler coordinate; array_index depth_ref);
            match level {
                SampleLevel::Auto | SampleLevel::Zero => {}
                SampleLevel::Exact(only) | SampleLevel::Bias(only) => visit(only),
                SampleLevel::Gradient { x, y } => each!(visit: x y),
            }
            each!(visit: ; offset)
        }
        Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
            each!(visit: image coordinate; array_index sample level)
        }
        Expression::ImageQuery { image, query: ImageQuery::Size { level } } => each!(visit: image; level),
        Expression::ImageQuery { image, .. } => visit(image),
        Expression::Binary { left, right, .. } => each!(visit: left right),
        Expression::Select { condition, accept, reject } => each!(visit: reject accept condition),
        Expression::Math { arg, arg1, arg2, arg3, .. } => each!(visit: arg; arg1 arg2 arg3),
        Expression::CooperativeLoad { data: naga::CooperativeData { pointer, stride, .. }, .. } => {
            each!(visit: pointer stride)
        }
        Expression::CooperativeMultiplyAdd { a, b, c } => each!(visit: a b c),
        Expression::Literal(_)
        | Expression::Constant(_)
        | Expression::Override(_)
        | Expression::ZeroValue(_)
        | Expression::FunctionArgument(_)
        | Expression::GlobalVariable(_)
        | Expression::LocalVariable(_)
        | Expression::CallResult(_)
        | Expression::AtomicResult { .. }
        | Expression::WorkGroupUniformLoadResult { .. }
        | Expression::RayQueryProceedResult
        | Expression::SubgroupBallotResult
        | Expression::SubgroupOperationResult { .. } => {}
    }
}

visitor! {
    /// Visits what a statement reads, but not its blocks, nor a loop's `break if`. It is not for the
    /// statements that [`exotic_feature`](crate::import::exotic_feature) names.
    of_statement, of_statement_mut: |statement: Statement, visit: Expr| match statement {
        Statement::If { condition: only, .. }
        | Statement::Switch { selector: only, .. }
        | Statement::WorkGroupUniformLoad { pointer: only, .. }
        | Statement::SubgroupCollectiveOperation { argument: only, .. }
        | Statement::SubgroupBallotFindBit { argument: only, .. } => visit(only),
        Statement::Return { value } | Statement::SubgroupBallot { predicate: value, .. } => each!(visit: ; value),
        Statement::Store { pointer, value } => each!(visit: pointer value),
        Statement::ImageStore { image, coordinate, array_index, value }
        | Statement::ImageAtomic { image, coordinate, array_index, value, .. } => {
            each!(visit: image coordinate; array_index);
            visit(value)
        }
        Statement::Atomic { pointer, fun: AtomicFunction::Exchange { compare: Some(compare) }, value, .. } => {
            each!(visit: pointer compare value)
        }
        Statement::Atomic { pointer, value, .. } => each!(visit: pointer value),
        Statement::Call { arguments, .. } | Statement::DebugPrintf { arguments, .. } => each!(visit: ; arguments),
        Statement::SubgroupGather { argument, mode, .. } => {
            visit(argument);
            match mode {
                GatherMode::BroadcastFirst | GatherMode::QuadSwap(_) => {}
                GatherMode::Broadcast(lane)
                | GatherMode::Shuffle(lane)
                | GatherMode::ShuffleDown(lane)
                | GatherMode::ShuffleUp(lane)
                | GatherMode::ShuffleXor(lane)
                | GatherMode::QuadBroadcast(lane) => visit(lane),
            }
        }
        _ => {}
    }
}

visitor! {
    /// Visits the expression that a statement defines, if it has one.
    result, result_mut: |statement: Statement, visit: Expr| match statement {
        Statement::Call { result, .. } | Statement::Atomic { result, .. } => each!(visit: ; result),
        Statement::WorkGroupUniformLoad { result, .. }
        | Statement::SubgroupBallot { result, .. }
        | Statement::SubgroupGather { result, .. }
        | Statement::SubgroupCollectiveOperation { result, .. }
        | Statement::SubgroupBallotFindBit { result, .. } => visit(result),
        _ => {}
    }
}

visitor! {
    /// Visits the blocks directly within a statement.
    blocks, blocks_mut: |statement: Statement, visit: Block| match statement {
        Statement::Block(only) => visit(only),
        Statement::If { accept, reject, .. } => each!(visit: accept reject),
        Statement::Loop { body, continuing, .. } => each!(visit: body continuing),
        Statement::Switch { cases, .. } => {
            for naga::SwitchCase { body, .. } in cases {
                visit(body);
            }
        }
        _ => {}
    }
}

pub fn result_of(statement: &Statement) -> Option<Expr> {
    let mut found = None;
    result(statement, |&result| found = Some(result));
    found
}

/// Visits every statement at any depth, in no particular order.
pub fn each_statement<'a>(block: &'a Block, mut visit: impl FnMut(&'a Statement)) {
    let mut pending = vec![block];
    while let Some(block) = pending.pop() {
        for statement in block {
            visit(statement);
            blocks(statement, |inner| pending.push(inner));
        }
    }
}

/// As [`each_statement`], in the same order.
pub fn each_statement_mut(block: &mut Block, mut visit: impl FnMut(&mut Statement)) {
    let mut pending = vec![block];
    while let Some(block) = pending.pop() {
        for statement in block.iter_mut() {
            visit(statement);
            blocks_mut(statement, |inner| pending.push(inner));
        }
    }
}

/// An expression and all that it is made of, operands first.
pub fn tree(arena: &Arena<Expression>, root: Expr) -> Vec<Expr> {
    let (mut pending, mut found) = (std::collections::BTreeSet::from([root]), Vec::new());
    while let Some(latest) = pending.pop_last() {
        of_expression(&arena[latest], |&operand| {
            pending.insert(operand);
        });
        found.push(latest);
    }
    found.reverse();
    found
}

/// Copies an expression and all that it is made of, through `add`.
pub fn copy_tree(arena: &Arena<Expression>, root: Expr, mut add: impl FnMut(Expression) -> Expr) -> Expr {
    let mut copies = FxHashMap::default();
    for original in tree(arena, root) {
        let mut expression = arena[original].clone();
        of_expression_mut(&mut expression, |operand| *operand = copies[operand]);
        copies.insert(original, add(expression));
    }
    copies[&root]
}

/// Adds an expression to a function, evaluated at the end of `block`.
pub fn emit(arena: &mut Arena<Expression>, block: &mut Block, expression: Expression) -> Expr {
    let is_emitted = !expression.needs_pre_emit();
    let handle = arena.append(expression, Span::UNDEFINED);
    if is_emitted {
        match block.last_mut() {
            Some(Statement::Emit(run)) if run.index_range().end as usize == handle.index() => {
                *run = arena.range_from(run.index_range().start as usize);
            }
            _ => block.push(Statement::Emit(arena.range_from(handle.index())), Span::UNDEFINED),
        }
    }
    handle
}

/// Every function of a module, and then those of its entry points.
pub fn functions(module: &naga::Module) -> impl Iterator<Item = &naga::Function> {
    module.functions.iter().map(|(_, function)| function).chain(module.entry_points.iter().map(|entry| &entry.function))
}

pub fn functions_mut(module: &mut naga::Module) -> impl Iterator<Item = &mut naga::Function> {
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    module.functions.iter_mut().map(|(_, function)| function).chain(entries)
}

/// Puts functions that call nothing before the others, which can then call them. Returns their handles.
pub fn prepend_functions(module: &mut naga::Module, first: Vec<naga::Function>) -> Vec<Handle<naga::Function>> {
    let (count, others) = (first.len(), module.functions.take().into_inner());
    let append = |function| module.functions.append(function, Span::UNDEFINED);
    let mut handles: Vec<_> = first.into_iter().chain(others).map(append).collect();
    let moved = handles.split_off(count);
    for function in functions_mut(module) {
        redirect_calls(function, |callee| moved[callee.index()]);
    }
    handles
}

/// Replaces the callee of each call by what `choose` gives for it, in the order of [`each_statement`].
pub fn redirect_calls(
    function: &mut naga::Function,
    mut choose: impl FnMut(Handle<naga::Function>) -> Handle<naga::Function>,
) {
    each_statement_mut(&mut function.body, |statement| {
        if let Statement::Call { function: callee, result, .. } = statement {
            *callee = choose(*callee);
            if let Some(result) = *result {
                function.expressions[result] = Expression::CallResult(*callee);
            }
        }
    });
}

/// Whether a statement is or holds a `continue` of the loop that it stands in.
pub fn continues(statement: &Statement) -> bool {
    let (mut pending, mut next) = (Vec::new(), Some(statement));
    while let Some(statement) = next {
        match statement {
            Statement::Continue => return true,
            Statement::Loop { .. } => {}
            _ => blocks(statement, |block| pending.extend(block)),
        }
        next = pending.pop();
    }
    false
}

/// What a pointer or a handle is a part of.
pub fn root(arena: &Arena<Expression>, mut at: Expr) -> &Expression {
    while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } = arena[at] {
        at = base;
    }
    &arena[at]
}
