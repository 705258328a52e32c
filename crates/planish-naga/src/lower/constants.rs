//! Constants, specialisation constants and global variables, as operands.

use naga::{Expression, Handle, Literal, Scalar, ScalarKind, Span};
use planish_ir::{Code, Globals, Op, Shape, Type, Value};
use planish_spec::StorageClass;

use super::Context;
use super::function::Lowering;
use super::types::scalar_of;
use crate::bridge::Meaning;
use crate::error::{Result, lacks};
use crate::operands::{Expr, copy_tree};
use crate::overrides::literal;
use crate::types::vector_size;

/// Whether a constant is no more than a tree of literals. Infinities and NaNs have none.
fn is_literal(globals: &Globals, value: Value) -> bool {
    let (mut pending, mut seen) = (vec![value], rustc_hash::FxHashSet::default());
    while let Some(part) = pending.pop() {
        let is_finite = match (globals.shape(globals[part].ty), globals.as_bits(part)) {
            (Shape::Float { width }, Some(bits)) => planish_spec::arith::decode_float(bits, width.into()).is_finite(),
            _ => globals.is_constant(part) || globals.is_undef(part),
        };
        if !is_finite {
            return false;
        }
        pending.extend(globals.values(part).iter().filter(|&&it| seen.insert(it)));
    }
    true
}

impl Lowering<'_, '_> {
    pub fn is_zero(&self, value: Value) -> bool {
        let globals = self.view.globals;
        let is_zero = |it: Value| globals[it].op == Op::ConstantNull || globals.as_splat(it) == Some(0);
        !value.is_local()
            && (is_zero(value)
                || (globals[value].op == Op::ConstantComposite && globals.values(value).iter().all(|&it| is_zero(it))))
    }

    /// A literal vector is written out at each use. Anything else is in scope throughout the function.
    pub fn global(&mut self, value: Value) -> Result<Expr> {
        if let Some(&known) = self.globals.get(&value) {
            return Ok(known);
        }
        let globals = self.view.globals;
        if globals[value].op == Op::ConstantComposite
            && matches!(self.view.shape(value), Shape::Vector { .. })
            && !self.is_zero(value)
            && (self.is_global || is_literal(globals, value))
        {
            return self.construct(globals[value].ty, globals.values(value));
        }
        self.cx.depth += 1;
        // What is computed is computed once, before the body.
        let here = std::mem::take(&mut self.block);
        let expression = if self.cx.depth > crate::bridge::MAX_DEPTH {
            Err(super::types::too_deep("constants"))
        } else {
            self.new_global(value)
        };
        self.prologue.append(&mut std::mem::replace(&mut self.block, here));
        self.cx.depth -= 1;
        self.globals.insert(value, expression.clone()?);
        expression
    }

    fn new_global(&mut self, value: Value) -> Result<Expr> {
        let globals = self.view.globals;
        let (inst, values) = (globals[value], globals.values(value));
        let expression = match self.cx.bridge.meanings.get(&value).copied() {
            Some(Meaning::Variable(variable)) => {
                self.used.insert(variable);
                let pointer = self.emit(Expression::GlobalVariable(variable));
                return Ok(if globals.literals(value) == [StorageClass::Input] { self.load(pointer) } else { pointer });
            }
            Some(Meaning::Constant(constant)) => Expression::Constant(constant),
            Some(Meaning::Override(it)) => Expression::Override(it),
            Some(Meaning::Derived(root)) => {
                let arena = self.cx.bridge.module.global_expressions.take();
                let copy = copy_tree(&arena, root, |expression| self.emit(expression));
                self.cx.bridge.module.global_expressions = arena;
                return Ok(copy);
            }
            None => match (inst.op, globals.as_bits(value)) {
                (_, Some(bits)) => return self.scalar(scalar_of(globals, inst.ty)?, bits),
                _ if inst.op == Op::Undef || self.is_zero(value) => return self.zero(inst.ty),
                (Op::ConstantComposite, _) if !self.is_global && is_literal(globals, value) => {
                    Expression::Constant(self.cx.declare_constant(value)?)
                }
                (Op::ConstantComposite | Op::SpecConstantComposite, _) => return self.construct(inst.ty, values),
                // With no id, nothing can set it.
                (Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstant, _) => {
                    return self.scalar(scalar_of(globals, inst.ty)?, default_bits(globals, value));
                }
                (Op::SpecConstantOp, _) => {
                    let literals = globals.literals(value);
                    return self.operation(Op(literals[0] as u16), inst.ty, values, &literals[1..]);
                }
                (op, _) => return Err(lacks(format!("this use of Op{op}"))),
            },
        };
        Ok(self.emit(expression))
    }

    pub fn zero(&mut self, ty: Type) -> Result<Expr> {
        let ty = self.cx.ty(ty)?;
        Ok(match self.cx.bridge.module.types[ty].inner {
            naga::TypeInner::Scalar(scalar) => self.literal(literal(scalar, 0)),
            _ => self.emit(Expression::ZeroValue(ty)),
        })
    }

    pub fn scalar(&mut self, scalar: Scalar, bits: u64) -> Result<Expr> {
        let width = u32::from(scalar.width) * 8;
        if scalar.kind != ScalarKind::Float || planish_spec::arith::decode_float(bits, width).is_finite() {
            return Ok(self.literal(literal(scalar, bits)));
        }
        if self.is_global {
            return Err(lacks("an infinity or a NaN in a declaration"));
        }
        if scalar.width == 2 {
            let expr = self.scalar(Scalar::F32, half::f16::from_bits(bits as u16).to_f32().to_bits().into())?;
            return Ok(self.emit(Expression::As { expr, target: scalar }));
        }
        let expr = self.literal(literal(Scalar { kind: ScalarKind::Uint, ..scalar }, bits));
        let ty = self.cx.insert_type(naga::TypeInner::Scalar(scalar));
        self.build(Expression::Bitcast { expr, ty })
    }

    /// A literal in each component of a value that has as many as `like`.
    pub fn splat(&mut self, like: Type, literal: Literal) -> Expr {
        let value = self.literal(literal);
        match self.view.globals.member_count(like).and_then(|len| vector_size(len as usize)) {
            Some(size) => self.emit(Expression::Splat { size, value }),
            None => value,
        }
    }
}

pub fn default_bits(globals: &Globals, constant: Value) -> u64 {
    let words = globals.literals(constant).iter().rev();
    words.fold((globals[constant].op == Op::SpecConstantTrue).into(), |high: u64, &word| high << 32 | u64::from(word))
}

impl Context<'_> {
    /// A constant or a specialisation constant, for a declaration.
    pub fn global_expression(&mut self, value: Value) -> Result<Expr> {
        static NO_CODE: std::sync::LazyLock<Code> = std::sync::LazyLock::new(Code::default);
        let mut scratch = Lowering::of(self, &NO_CODE, Value::NONE);
        let root = scratch.value(value)?;
        let arena = scratch.out.expressions;
        let declared = &mut self.bridge.module.global_expressions;
        Ok(copy_tree(&arena, root, |expression| declared.append(expression, Span::UNDEFINED)))
    }

    fn declare_constant(&mut self, value: Value) -> Result<Handle<naga::Constant>> {
        let inst = &self.ir.globals[value];
        let (ty, init) = (self.ty(inst.ty)?, self.global_expression(value)?);
        let name = self.name(inst).or(Some("TABLE".into()));
        let constant = self.bridge.module.constants.append(naga::Constant { name, ty, init }, Span::UNDEFINED);
        self.bridge.meanings.insert(value, Meaning::Constant(constant));
        Ok(constant)
    }
}
