//! Where each variable is declared: in the innermost block that holds all its mentions, before the first.
//!
//! A declaration in a loop clears the variable on every trip, so it goes there only if that first mention
//! assigns the whole variable.

use naga::{Block, Expression, Function, Handle, LocalVariable, Statement};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::nesting::Nesting;
use crate::operands::{self, Expr};

pub struct Scopes {
    declarations: FxHashMap<*const Statement, SmallVec<[Handle<LocalVariable>; 2]>>,
    /// For each variable, the last statement that mentions it in the block where it is declared.
    last: Vec<*const Statement>,
}

/// The mentions of a variable so far.
#[derive(Clone, Copy)]
struct Extent<'a> {
    time: u32,
    /// The statements that hold the first and the last, in the innermost block that holds all.
    first: &'a Statement,
    last: &'a Statement,
    outermost_loop: Option<&'a Statement>,
}

struct Walk<'a> {
    function: &'a Function,
    nesting: &'a Nesting<'a>,
    extents: Vec<Option<Extent<'a>>>,
    /// The statements so far of all the open blocks, with their times, and the index of each block's first.
    statements: Vec<(u32, &'a Statement)>,
    blocks: Vec<usize>,
    /// The outermost open loop, and the number of blocks round it.
    outermost_loop: Option<(&'a Statement, usize)>,
    now: u32,
}

impl Scopes {
    pub fn of(function: &Function, nesting: &Nesting) -> Scopes {
        let extents = vec![None; function.local_variables.len()];
        let mut walk = Walk {
            function,
            nesting,
            extents,
            statements: Vec::new(),
            blocks: Vec::new(),
            outermost_loop: None,
            now: 0,
        };
        if !function.local_variables.is_empty() {
            walk.block(&function.body);
        }
        let mut scopes =
            Scopes { declarations: FxHashMap::default(), last: vec![std::ptr::null(); walk.extents.len()] };
        for ((variable, declared), extent) in function.local_variables.iter().zip(walk.extents) {
            let Some(Extent { first, last, outermost_loop, .. }) = extent.filter(|_| declared.init.is_none()) else {
                continue;
            };
            let hoisted = outermost_loop.filter(|_| assigned(function, first) != Some(variable));
            scopes.declarations.entry(hoisted.unwrap_or(first)).or_default().push(variable);
            scopes.last[variable.index()] = hoisted.unwrap_or(last);
        }
        scopes
    }

    pub fn declared_before(&self, statement: &Statement) -> &[Handle<LocalVariable>] {
        self.declarations.get(&std::ptr::from_ref(statement)).map_or(&[], |variables| variables)
    }

    pub fn ends_with(&self, variable: Handle<LocalVariable>, statement: &Statement) -> bool {
        std::ptr::eq(self.last[variable.index()], statement)
    }
}

/// The variable that a statement assigns the whole of.
pub fn assigned(function: &Function, statement: &Statement) -> Option<Handle<LocalVariable>> {
    let &Statement::Store { pointer, .. } = statement else { return None };
    if let Expression::LocalVariable(variable) = function.expressions[pointer] { Some(variable) } else { None }
}

impl<'a> Walk<'a> {
    fn block(&mut self, block: &'a Block) {
        self.blocks.push(self.statements.len());
        for statement in block {
            self.now += 1;
            self.statements.push((self.now, statement));
            if let Statement::Emit(run) = statement {
                for at in run.clone().filter(|at| self.nesting.states[at.index()].count > 0) {
                    operands::of_expression(&self.function.expressions[at], |&operand| self.mention(operand));
                }
                continue;
            }
            operands::of_statement(statement, |&operand| self.mention(operand));
            let outer = self.outermost_loop;
            if matches!(statement, Statement::Loop { .. }) {
                self.outermost_loop = outer.or(Some((statement, self.blocks.len())));
            }
            operands::blocks(statement, |inner| self.block(inner));
            self.outermost_loop = outer;
        }
        self.statements.truncate(self.blocks.pop().unwrap_or(0));
    }

    fn mention(&mut self, at: Expr) {
        let Expression::LocalVariable(variable) = self.function.expressions[at] else { return };
        let time = self.extents[variable.index()].map_or(self.now, |extent| extent.time);
        // The latest statement to have started by then, of those whose blocks are still open.
        let first = self.statements.partition_point(|&(start, _)| start <= time) - 1;
        let depth = self.blocks.partition_point(|&start| start <= first);
        let last = self.blocks.get(depth).unwrap_or(&self.statements.len()) - 1;
        self.extents[variable.index()] = Some(Extent {
            time,
            first: self.statements[first].1,
            last: self.statements[last].1,
            outermost_loop: self.outermost_loop.filter(|&(_, outside)| depth > outside).map(|(statement, _)| statement),
        });
    }
}
