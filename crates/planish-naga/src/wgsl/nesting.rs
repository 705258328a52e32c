//! Which expressions are printed where they are used, and which get a `let` where they are evaluated.
//!
//! An expression is nested in its user if it has only one, or is no more than a name and a member. That
//! moves its evaluation, so nothing that it reads may be written on the way, and it may not enter a loop.
//! One walk keeps the time at which each location was last written on the path to the current statement.

use naga::{AddressSpace, Block, Expression, Statement, TypeInner};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::memory::{FENCE, Location, Memory, Purity};
use crate::operands::{self, Expr};

pub struct Nesting<'a> {
    pub states: Vec<State>,
    /// The statements that are printed in place of their results.
    pub deferred: FxHashMap<Expr, &'a Statement>,
}

#[derive(Clone, Default)]
pub struct State {
    /// How often it would be printed.
    pub count: u32,
    pub is_let: bool,
    /// It is a pointer or a handle, and so is always printed where it is used.
    is_address: bool,
    is_cheap: bool,
    /// An atomic load is nested in it.
    is_ordered: bool,
    /// When it was evaluated, and in how many loops.
    time: u32,
    loops: u32,
    /// The number of operations in it, with all that is nested there, and what they read.
    size: u32,
    pub reads: SmallVec<[u32; 4]>,
}

struct Walk<'a, 'm> {
    memory: Memory<'m>,
    nesting: Nesting<'a>,
    max_size: u32,
    now: u32,
    loops: u32,
    written: Vec<u32>,
    undo: Vec<(Location, u32)>,
}

impl<'a> Nesting<'a> {
    pub fn of(memory: Memory, body: &'a Block, minify: bool) -> Nesting<'a> {
        // Browsers limit the depth of an expression, and a long one is hard to read.
        let max_size = if minify { 60 } else { 16 };
        let nesting = Nesting { states: count_uses(memory, minify), deferred: FxHashMap::default() };
        let written = vec![0; memory.locations()];
        let mut walk = Walk { memory, nesting, max_size, now: 0, loops: 0, written, undo: Vec::new() };
        walk.block(body, false);
        walk.nesting
    }
}

fn count_uses(memory: Memory, minify: bool) -> Vec<State> {
    let arena = &memory.function.expressions;
    let mut states = vec![State::default(); arena.len()];
    // `a[i] += x` has its pointer once.
    let mut is_update = vec![false; arena.len()];
    operands::each_statement(&memory.function.body, |statement| {
        operands::of_statement(statement, |operand| states[operand.index()].count += 1);
        match *statement {
            Statement::Loop { break_if: Some(condition), .. } => states[condition.index()].count += 1,
            Statement::Store { pointer, value } => {
                let Expression::Binary { left, right, .. } = arena[value] else { return };
                for load in [left, right].into_iter().filter(|&it| arena[it] == Expression::Load { pointer }) {
                    is_update[load.index()] = memory.info[load].ref_count == 1 && memory.info[value].ref_count == 1;
                }
            }
            _ => {}
        }
    });
    let is_name = |at: Expr| match arena[at] {
        Expression::Load { pointer } => matches!(arena[pointer], Expression::LocalVariable(_)),
        ref other => other.needs_pre_emit(),
    };
    let is_uniform = |at: Expr| match arena[at] {
        Expression::GlobalVariable(it) => memory.module.global_variables[it].space == AddressSpace::Uniform,
        _ => false,
    };
    for (at, expression) in arena.iter().rev() {
        let state = &mut states[at.index()];
        if state.count == 0 || expression.needs_pre_emit() {
            continue;
        }
        let is_brief = || if minify { state.count <= 4 } else { !memory.function.named_expressions.contains_key(&at) };
        let is_address = |base: Expr| {
            matches!(
                memory.inner(base),
                TypeInner::Pointer { .. } | TypeInner::ValuePointer { .. } | TypeInner::BindingArray { .. }
            )
        };
        (state.is_address, state.is_cheap) = match *expression {
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } if is_address(base) => (true, true),
            Expression::AccessIndex { base, .. } => {
                (false, (is_name(base) || memory.info[base].ref_count > 1) && is_brief())
            }
            Expression::Load { pointer } => {
                let is_setting =
                    minify && matches!(arena[pointer], Expression::AccessIndex { base, .. } if is_uniform(base));
                (false, is_name(at) || (is_setting && is_brief()))
            }
            _ => (false, false),
        };
        let times = if state.is_cheap { state.count } else { 1 };
        if !is_update[at.index()] {
            operands::of_expression(expression, |operand| states[operand.index()].count += times);
        }
    }
    states
}

impl<'a> Walk<'a, '_> {
    fn write(&mut self, location: Location) {
        self.now += 1;
        self.undo.push((location, std::mem::replace(&mut self.written[location], self.now)));
    }

    /// Notes a use here, and adds to `user` what is printed for it.
    fn use_in(&mut self, at: Expr, user: &mut State) {
        let (expression, state) = (&self.memory.function.expressions[at], &mut self.nesting.states[at.index()]);
        if state.is_address {
            return operands::of_expression(expression, |&operand| {
                // An address may be printed twice after all.
                let index = &mut self.nesting.states[operand.index()];
                index.is_let |= index.is_ordered;
                self.use_in(operand, user);
            });
        }
        if expression.needs_pre_emit() {
            return;
        }
        state.is_let |= state.reads.iter().any(|&location| self.written[location as usize] > state.time)
            || (state.loops < self.loops && !state.is_cheap);
        if !state.is_let {
            user.size += state.size;
            user.is_ordered |= state.is_ordered;
            for &location in &state.reads {
                if !user.reads.contains(&location) {
                    user.reads.push(location);
                }
            }
        }
    }

    /// Notes that an expression, whose operands have been added to `own`, is evaluated here.
    fn define(&mut self, at: Expr, mut own: State) {
        let state = &mut self.nesting.states[at.index()];
        self.memory.reads(at, |location| own.reads.push(location as u32));
        state.is_ordered = own.is_ordered;
        state.is_let |= (state.count > 1 && !state.is_cheap) || own.size >= self.max_size;
        (state.time, state.loops, state.size, state.reads) = (self.now, self.loops, own.size + 1, own.reads);
    }

    fn evaluate(&mut self, at: Expr) {
        let state = &self.nesting.states[at.index()];
        if state.count == 0 || state.is_address {
            return;
        }
        let mut own = State::default();
        operands::of_expression(&self.memory.function.expressions[at], |&operand| self.use_in(operand, &mut own));
        if self.memory.is_ordered(at) {
            own.is_ordered = true;
            self.write(FENCE);
        }
        self.define(at, own);
    }

    fn block(&mut self, block: &'a Block, in_switch: bool) {
        for (position, statement) in block.iter().enumerate() {
            if let Statement::Emit(run) = statement {
                run.clone().for_each(|at| self.evaluate(at));
                continue;
            }
            let mut own = State::default();
            operands::of_statement(statement, |&operand| self.use_in(operand, &mut own));
            let memory = self.memory;
            memory.writes(statement, |location| self.write(location));
            if let Some(result) = operands::result_of(statement) {
                self.result(result, statement, block.get(position + 1), own);
            }
            match statement {
                Statement::Block(inner) => self.block(inner, in_switch),
                Statement::If { accept, reject, .. } => self.arms([accept, reject].into_iter(), in_switch),
                Statement::Switch { cases, .. } => self.arms(cases.iter().map(|case| &case.body), true),
                Statement::Loop { body, continuing, break_if } => {
                    for part in [body, continuing] {
                        operands::each_statement(part, |inner| memory.writes(inner, |location| self.write(location)));
                    }
                    self.loops += 1;
                    self.block(body, false);
                    self.block(continuing, false);
                    break_if.iter().for_each(|&condition| self.use_in(condition, &mut State::default()));
                    self.loops -= 1;
                }
                _ => {}
            }
        }
    }

    /// A pure call moves like any expression. Any other statement is nested only in a plain assignment or a
    /// `return` that follows at once.
    fn result(&mut self, result: Expr, statement: &'a Statement, next: Option<&Statement>, own: State) {
        let is_pure = match statement {
            Statement::Call { function, .. } => self.memory.purities[function.index()] != Purity::Impure,
            _ => false,
        };
        let is_taken_at_once = match next {
            Some(&Statement::Store { pointer, value }) => {
                value == result && self.memory.function.expressions[pointer].needs_pre_emit()
            }
            Some(&Statement::Return { value }) => value == Some(result),
            _ => false,
        };
        self.define(result, if is_pure { own } else { State::default() });
        self.nesting.states[result.index()].is_let |= !is_pure && !is_taken_at_once;
        self.nesting.deferred.insert(result, statement);
    }

    /// Each arm starts from the same times. What it writes counts afterwards, unless it leaves the function
    /// or the loop.
    fn arms(&mut self, arms: impl Iterator<Item = &'a Block>, in_switch: bool) {
        let mut changed = Vec::new();
        for arm in arms {
            let checkpoint = self.undo.len();
            self.block(arm, in_switch);
            let mut resumes = !matches!(arm.last(), Some(Statement::Return { .. } | Statement::Break));
            if !resumes {
                let stays =
                    |it: &Statement| matches!(it, Statement::Continue) || (in_switch && matches!(it, Statement::Break));
                operands::each_statement(arm, |inner| resumes |= stays(inner));
            }
            for (location, time) in self.undo.drain(checkpoint..).rev() {
                self.written[location] = time;
                if resumes {
                    changed.push(location);
                }
            }
        }
        changed.sort_unstable();
        changed.dedup();
        for location in changed {
            self.write(location);
        }
    }
}
