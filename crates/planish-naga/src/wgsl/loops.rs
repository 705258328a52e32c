//! Loops, as `for` or `while` where they have that shape.

use naga::{Handle, LocalVariable, Statement};

use super::Printer;
use super::literals::Context;
use super::statements::Latest;
use super::symbols::{CLOSE, OPEN};
use crate::error::Result;
use crate::operands::{self, Expr};

impl<'a> Printer<'a> {
    /// The condition of an `if` that only breaks, if nothing is printed before it, and what follows it.
    fn leading_test(&self, body: &'a [Statement]) -> Option<(Expr, &'a [Statement])> {
        match &body[body.iter().position(|it| !self.is_silent(it))?..] {
            [Statement::If { condition, accept, reject }, rest @ ..] if reject.is_empty() => {
                let mut spoken = accept.iter().filter(|it| !self.is_silent(it));
                matches!(spoken.next(), Some(Statement::Break)).then_some((*condition, rest))
            }
            _ => None,
        }
    }

    /// Takes back the last line, without its `;`.
    fn take_line(&mut self, start: usize) -> String {
        self.out.split_off(start).trim().trim_end_matches(';').into()
    }

    /// `before` is the statement that was printed last.
    pub fn repetition(&mut self, statement: &'a Statement, before: Latest) -> Result<()> {
        let Statement::Loop { body, continuing, break_if } = statement else { return Ok(()) };
        let (start, outer_symbols) = (self.out.len(), self.symbols.count());
        let test = self.leading_test(body);
        let condition =
            test.map(|(condition, _)| self.aside(|it| it.header(|it| it.negation(condition)))).transpose()?;
        self.open_block()?;
        let body_start = self.out.len();
        let mut last = self.statements(test.map_or(body, |(_, rest)| rest))?;

        let has_continuing = break_if.is_some() || !continuing.iter().all(|it| self.is_silent(it));
        let body_end = self.out.len();
        if has_continuing {
            self.new_line();
            self.put("continuing ");
            self.open_block()?;
            let first = self.out.len();
            last = self.statements(continuing)?;
            last.assigns = last.assigns.filter(|_| last.start == first && break_if.is_none());
        } else if body.iter().any(operands::continues) {
            last.assigns = None;
        }
        // The last assignment can go in the header, if it needs nothing from the body.
        let stepped =
            last.assigns.filter(|_| !self.symbols.mentions_local_since(&self.out[last.start..], outer_symbols));
        let is_own = |variable: Handle<LocalVariable>| {
            before.assigns == Some((variable, true))
                && self.body.as_ref().is_some_and(|it| it.scopes.ends_with(variable, statement))
        };
        let declares = stepped.is_some_and(|(variable, _)| is_own(variable));
        let step =
            if stepped.is_some() && (declares || has_continuing) { Some(self.take_line(last.start)) } else { None };
        if step.is_some() && has_continuing {
            self.indent -= 1;
            self.out.truncate(body_end);
        } else if has_continuing {
            if let Some(condition) = *break_if {
                self.new_line();
                self.put("break if ");
                self.header(|it| it.expression(condition, Context::Free))?;
                self.put(";");
            }
            self.close_block();
        }
        let is_plain = step.is_none() && has_continuing;
        if let Some((condition, _)) = test.filter(|_| is_plain) {
            let test = self.aside(|it| {
                it.new_line();
                it.put("if ");
                it.header(|it| it.expression(condition, Context::Free))?;
                it.put(" { break; }");
                Ok(())
            })?;
            self.out.insert_str(body_start, &test);
        }
        self.close_block();

        let rest = self.out.split_off(start);
        let init = if declares { self.take_line(before.start) } else { String::new() };
        self.new_line();
        match (step, condition.filter(|_| !is_plain)) {
            (Some(step), condition) => {
                self.show(format_args!("{OPEN}for ({init}; {}; {step}) {rest}{CLOSE}", condition.unwrap_or_default()));
            }
            (None, Some(condition)) => self.show(format_args!("while {condition} {rest}")),
            (None, None) => self.show(format_args!("loop {rest}")),
        }
        Ok(())
    }
}
