//! Instructions that touch memory, call, or pass through from the source.

use naga::{Expression, Statement};
use planish_ir::{Op, Shape, Type, Value, View};
use planish_spec::StorageClass;

use super::Context;
use super::function::Lowering;
use crate::bridge::Template;
use crate::error::{Result, lacks};
use crate::operands::{self, Expr};
use crate::uniformity::{self, Demands};

impl Lowering<'_, '_> {
    pub fn instruction(&mut self, at: Value) -> Result<()> {
        let view = self.view;
        let (inst, values) = (&view.body[at], view.values(at));
        let expression = match inst.op {
            Op::Foreign => self.foreign(at)?,
            Op::FunctionCall => self.call(at)?,
            Op::Variable => {
                let ty = self.cx.ty(view.globals.pointee(inst.ty).unwrap_or(Type::NONE))?;
                Some(self.variable(self.cx.local_name(inst), ty))
            }
            Op::AccessChain | Op::InBoundsAccessChain => Some(self.access_chain(values)?),
            Op::Load if self.is_value(values[0]) => Some(self.value(values[0])?),
            Op::Load => Some(self.read(at, values[0])?),
            Op::Store => {
                let value = if self.is_zero(values[1]) { None } else { Some(self.value(values[1])?) };
                self.write(values[0], value)?;
                None
            }
            Op::CompositeInsert | Op::VectorInsertDynamic => return self.insertion(at),
            op if super::spirv::is_special(op) => self.special(at)?,
            op => Some(self.operation(op, inst.ty, values, view.literals(at))?),
        };
        if let Some(expression) = expression
            && !self.assign_early(at, expression)?
        {
            self.define(at, expression);
        }
        let width = |value: Value| view.globals.int_width(view.globals.scalar_type(view.ty(value)));
        if inst.op == Op::Bitcast
            && values[0].is_local()
            && width(at).is_some()
            && width(at) == width(values[0])
            && inst.ty != view.ty(values[0])
        {
            self.casts.insert(values[0], at);
        }
        Ok(())
    }

    /// Inputs, textures and samplers are not behind pointers in naga.
    pub fn is_value(&self, pointer: Value) -> bool {
        let class = self.view.globals.storage_class(self.view.ty(pointer));
        matches!(class, Some(StorageClass::Input | StorageClass::UniformConstant))
    }

    fn access_chain(&mut self, values: &[Value]) -> Result<Expr> {
        let globals = self.view.globals;
        if globals.storage_class(self.view.ty(values[0])) == Some(StorageClass::PhysicalStorageBuffer) {
            return Err(lacks("physical pointers"));
        }
        let (mut base, mut ty) =
            (self.value(values[0])?, globals.pointee(self.view.ty(values[0])).unwrap_or(Type::NONE));
        for &index in &values[1..] {
            base = self.element(base, ty, index)?;
            ty = globals.member_type(ty, globals.as_int(index).unwrap_or(0) as u32).unwrap_or(Type::NONE);
        }
        Ok(base)
    }

    /// A member of `base`, which is of the type `ty` or points to one.
    pub fn element(&mut self, base: Expr, ty: Type, index: Value) -> Result<Expr> {
        let globals = self.view.globals;
        let unknown_len =
            if ty != Type::NONE && globals[ty.0].op == Op::TypeRuntimeArray { i32::MAX as u32 } else { 1 };
        let len = globals.member_count(ty).unwrap_or(unknown_len);
        let expression = match globals.as_int(index).filter(|&index| index < len.into()) {
            Some(index) => Expression::AccessIndex { base, index: index as u32 },
            None => Expression::Access { base, index: self.index(index)? },
        };
        self.build(expression)
    }

    fn call(&mut self, at: Value) -> Result<Option<Expr>> {
        let values = self.view.values(at);
        let callee = self.view.globals.as_function(values[0]).and_then(|index| self.cx.callees[index].as_ref());
        let callee = callee.ok_or_else(|| lacks("a call to an entry point"))?;
        let function = callee.handle;
        self.used.extend(&callee.variables);
        let arguments = values[1..].iter().map(|&argument| self.value(argument)).collect::<Result<_>>()?;
        let result =
            if self.view.shape(at) != Shape::Void { Some(self.result(Expression::CallResult(function))) } else { None };
        self.push(Statement::Call { function, arguments, result });
        Ok(result)
    }

    fn foreign(&mut self, at: Value) -> Result<Option<Expr>> {
        let operands = self.view.values(at).iter().map(|&operand| self.value(operand));
        let mut operands = operands.collect::<Result<smallvec::SmallVec<[Expr; 8]>>>()?.into_iter();
        let fill = |slot: &mut Expr| *slot = operands.next().unwrap_or(*slot);
        match self.cx.bridge.templates[self.view.literals(at)[0] as usize].clone() {
            Template::Expression(mut expression) => {
                operands::of_expression_mut(&mut expression, fill);
                self.build(expression).map(Some)
            }
            Template::Statement(mut statement, result) => {
                operands::of_statement_mut(&mut statement, fill);
                if let Statement::SubgroupGather { mode, .. } = &mut statement {
                    self.defer_lane(mode)?;
                }
                let result = result.map(|result| self.result(result));
                operands::result_mut(&mut statement, |slot| *slot = result.unwrap_or(*slot));
                self.push(statement);
                Ok(result)
            }
        }
    }
}

impl Context<'_> {
    /// Whether WGSL allows an instruction only in uniform control flow.
    pub fn needs_uniformity(&self, view: View, at: Value) -> bool {
        match view.op(at) {
            Op::Foreign => match &self.bridge.templates[view.literals(at)[0] as usize] {
                Template::Expression(expression) => uniformity::of_expression(expression) != Demands::NONE,
                Template::Statement(statement, _) => uniformity::of_statement(statement) != Demands::NONE,
            },
            Op::FunctionCall => {
                let callee = view.globals.as_function(view.values(at)[0]).and_then(|it| self.callees[it].as_ref());
                callee.is_some_and(|callee| callee.needs_uniformity)
            }
            op => super::spirv::needs_uniformity(op),
        }
    }
}
