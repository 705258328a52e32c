//! Expressions and statements that pass through as `Foreign` instructions, and their effects.

use naga::{Expression, ImageClass, SampleLevel, Statement, StorageAccess, TypeInner};
use planish_ir::{Effects, Hazards, Memory, Op, Type, Value, Values};

use super::body::Body;
use crate::bridge::Template;
use crate::error::Result;
use crate::operands::{self, Expr};

impl Body<'_, '_> {
    pub fn foreign_expression(&mut self, expression: &Expression, ty: Type, operands: &[Value], like: Op) -> Value {
        let effects = match *expression {
            Expression::Load { .. } => Effects::SYNCHRONISES,
            Expression::Derivative { .. } => Effects::CONVERGENT,
            Expression::ImageSample { level: SampleLevel::Auto | SampleLevel::Bias(_), .. } => {
                self.reads_descriptor() | Effects::CONVERGENT
            }
            Expression::ImageLoad { image, .. } if self.is_writable(image) => {
                Effects { reads: Memory::BUFFER, ..Effects::hazards(Hazards::UNIQUE) } | self.reads_descriptor()
            }
            Expression::ImageSample { .. }
            | Expression::ImageLoad { .. }
            | Expression::ImageQuery { .. }
            | Expression::ArrayLength(_) => self.reads_descriptor(),
            // WGSL defines these for all operands, but GLSL, and MSL without checks, do not.
            Expression::Access { .. } => Effects::TRAPS,
            _ if matches!(like, Op::UDiv | Op::SDiv | Op::UMod | Op::SRem) => Effects::TRAPS,
            _ => Effects::NONE,
        };
        // Equal expressions get equal numbers, so that they can be merged. There are few kinds.
        let mut template = expression.clone();
        let blank = naga::Arena::new().append(Expression::FunctionArgument(0), naga::Span::UNDEFINED);
        operands::of_expression_mut(&mut template, |operand| *operand = blank);
        let templates = &mut self.importer.bridge.templates;
        let known = &mut self.importer.expression_templates;
        let is_same = |&number: &usize| matches!(&templates[number], Template::Expression(it) if *it == template);
        let number = known.iter().copied().find(is_same).unwrap_or_else(|| {
            known.push(templates.len());
            templates.push(Template::Expression(template));
            templates.len() - 1
        });
        self.out.compute(Op::Foreign, ty, operands, &[number as u32, effects.to_word(), like.0.into()])
    }

    pub fn foreign_statement(&mut self, statement: &Statement) -> Result<()> {
        let effects = match statement {
            Statement::ImageStore { .. } => Effects { writes: Memory::BUFFER, ..self.reads_descriptor() },
            Statement::SubgroupBallot { .. }
            | Statement::SubgroupGather { .. }
            | Statement::SubgroupCollectiveOperation { .. }
            | Statement::SubgroupBallotFindBit { .. } => Effects::COLLECTIVE,
            // In WGSL, the invocation goes on as a helper.
            Statement::Kill | Statement::DebugPrintf { .. } => Effects::SYNCHRONISES | Effects::hazards(Hazards::ENDS),
            _ => Effects::SYNCHRONISES,
        };
        let mut inputs: Vec<Expr> = Vec::new();
        operands::of_statement(statement, |&operand| inputs.push(operand));
        let operands: Values = inputs.into_iter().map(|operand| self.value(operand)).collect::<Result<_>>()?;
        let result = operands::result_of(statement);
        let ty = match result {
            Some(result) => self.importer.resolved_type(&self.info[result].ty),
            None => self.importer.globals.void_type(),
        };
        let templates = &mut self.importer.bridge.templates;
        templates.push(Template::Statement(statement.clone(), result.map(|it| self.function.expressions[it].clone())));
        let literals = [templates.len() as u32 - 1, effects.to_word(), Op::Nop.0.into()];
        let value = self.out.compute(Op::Foreign, ty, &operands, &literals);
        if let Some(result) = result {
            self.define(result, value);
        }
        Ok(())
    }

    fn reads_descriptor(&self) -> Effects {
        Effects::reads_descriptor(self.importer.has_binding_arrays)
    }

    fn is_writable(&self, image: Expr) -> bool {
        matches!(
            *self.inner(image),
            TypeInner::Image { class: ImageClass::Storage { access, .. }, .. } if access != StorageAccess::LOAD
        )
    }
}
