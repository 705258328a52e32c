//! Switches. One that falls through, or whose selector has not 32 bits, becomes a *ladder*:
//!
//! ```text
//! let entry = select(select(2u, 0u, x == 5), 1u, x == 9);
//! switch 0 { default { if entry <= 0u { A } if entry <= 1u { B; break; } C } }
//! ```

use naga::{BinaryOperator, Block, Expression, Literal, ScalarKind, Statement, SwitchCase, SwitchValue};
use planish_ir::Value;

use super::exits::Form;
use super::function::Lowering;
use super::types::scalar_of;
use crate::error::Result;
use crate::operands::Expr;
use crate::overrides::literal;

impl Lowering<'_, '_> {
    fn cases(&self, switch: Value) -> Vec<Value> {
        self.structure.regions(self.structure.construct(switch)).map(|region| region.marker).collect()
    }

    /// The selector, or for a ladder the position of the case that it selects.
    pub fn selector(&mut self, switch: Value, form: Form) -> Result<Expr> {
        let (view, value) = (self.view, self.view.values(switch)[0]);
        let selector = self.value(value)?;
        if form != Form::Ladder {
            return Ok(selector);
        }
        let (cases, scalar) = (self.cases(switch), scalar_of(view.globals, view.ty(value))?);
        let selector = self.at_run_time(selector)?;
        let default = cases.iter().position(|&case| view.literals(case)[0] == 1).unwrap_or(cases.len());
        let mut entry = self.literal(Literal::U32(default as u32));
        for (position, case) in (0..).zip(cases) {
            for bits in view.case_values(case, view.ty(value)) {
                let (right, accept) = (self.literal(literal(scalar, bits)), self.literal(Literal::U32(position)));
                let condition = self.emit(Expression::Binary { op: BinaryOperator::Equal, left: selector, right });
                entry = self.emit(Expression::Select { condition, accept, reject: entry });
            }
            self.pass(case, case, 0)?;
        }
        self.at_run_time(entry)
    }

    pub fn ladder(&mut self, entry: Expr, mut cases: Vec<Block>) {
        let (outer, mut last) = (std::mem::take(&mut self.block), cases.pop().unwrap_or_default());
        for (position, accept) in (0..).zip(cases) {
            let right = self.literal(Literal::U32(position));
            let condition = self.emit(Expression::Binary { op: BinaryOperator::LessEqual, left: entry, right });
            self.push(Statement::If { condition, accept, reject: Block::new() });
        }
        self.block.append(&mut last);
        let body = std::mem::replace(&mut self.block, outer);
        self.wrap(body);
    }

    pub fn switch(&mut self, switch: Value, selector: Expr, bodies: Vec<Block>) {
        let (view, ty) = (self.view, self.view.ty(self.view.values(switch)[0]));
        let is_signed = scalar_of(view.globals, ty).is_ok_and(|scalar| scalar.kind == ScalarKind::Sint);
        let label = |bits: u64| if is_signed { SwitchValue::I32(bits as i32) } else { SwitchValue::U32(bits as u32) };
        let mut cases: Vec<SwitchCase> = Vec::new();
        for (case, body) in self.cases(switch).into_iter().zip(bodies) {
            let default = (view.literals(case)[0] == 1).then_some(SwitchValue::Default);
            let labels = view.case_values(case, ty).map(label).chain(default);
            let first = cases.len();
            cases.extend(labels.map(|value| SwitchCase { value, body: Block::new(), fall_through: true }));
            if let Some(last) = cases[first..].last_mut() {
                (last.body, last.fall_through) = (body, false);
            }
        }
        self.push(Statement::Switch { selector, cases });
    }
}
