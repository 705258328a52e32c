//! Atomics. In naga they are a type, so each part of a variable that an atomic instruction reaches is given
//! that type, and a composite that holds one is loaded and stored member by member.

use naga::{
    AtomicFunction as F, BinaryOperator as B, Block, Expression, Literal, Scalar, ScalarKind, Span, Statement,
    TypeInner,
};
use planish_ir::{Op, Shape, Type, Value};
use planish_spec::MemorySemantics;

use super::global_uses::path_of;
use crate::error::{Result, lacks};
use crate::lower::Context;
use crate::lower::function::Lowering;
use crate::lower::types::{Ty, scalar_of};
use crate::operands::Expr;

/// The paths to the atomics within one member, relative to that member.
type Paths<'a> = Vec<&'a [u32]>;

fn within<'a>(paths: &[&'a [u32]], member: u32) -> Paths<'a> {
    paths.iter().filter_map(|path| path.strip_prefix(&[member])).collect()
}

impl Context<'_> {
    pub fn with_atomics(&mut self, ty: Ty, paths: Paths) -> Result<Ty> {
        if paths.is_empty() {
            return Ok(ty);
        }
        let mut copy = self.bridge.module.types[ty].clone();
        match &mut copy.inner {
            &mut TypeInner::Scalar(scalar) => copy.inner = TypeInner::Atomic(scalar),
            TypeInner::Array { base, .. } | TypeInner::BindingArray { base, .. } => {
                *base = self.with_atomics(*base, paths)?
            }
            TypeInner::Struct { members, .. } => {
                for (index, member) in (0..).zip(members) {
                    member.ty = self.with_atomics(member.ty, within(&paths, index))?;
                }
            }
            _ => return Err(lacks("an atomic operation on a component of a vector")),
        }
        Ok(self.bridge.module.types.insert(copy, Span::UNDEFINED))
    }
}

impl Lowering<'_, '_> {
    /// If a pointer points to a composite, the paths from there to its atomics.
    fn atomics_behind(&self, pointer: Value) -> Vec<Vec<u32>> {
        if self.cx.global_uses.atomics.is_empty() {
            return Vec::new();
        }
        let (root, prefix) = path_of(self.view, pointer);
        let paths = self.cx.global_uses.atomics.get(&root).into_iter().flatten();
        paths.filter_map(|path| path.strip_prefix(&prefix[..]).map(<[u32]>::to_vec)).collect()
    }

    fn pointee(&self, pointer: Value) -> Type {
        self.view.globals.pointee(self.view.ty(pointer)).unwrap_or(Type::NONE)
    }

    /// The load of the instruction `at`.
    pub fn read(&mut self, at: Value, pointer: Value) -> Result<Expr> {
        let (paths, expression) = (self.atomics_behind(pointer), self.value(pointer)?);
        if paths.is_empty() || scalar_of(self.view.globals, self.pointee(pointer)).is_ok() {
            return self.uniform_load(at, pointer, expression).map(|it| it.unwrap_or_else(|| self.load(expression)));
        }
        self.read_parts(expression, self.pointee(pointer), paths.iter().map(|path| &path[..]).collect())
    }

    fn read_parts(&mut self, pointer: Expr, ty: Type, paths: Paths) -> Result<Expr> {
        const MAX_LEAVES: u32 = 4096;
        let globals = self.view.globals;
        if paths.is_empty() || scalar_of(globals, ty).is_ok() {
            return Ok(self.load(pointer));
        }
        let count = globals.member_count(ty).filter(|_| globals.leaves(ty) <= MAX_LEAVES);
        let mut parts = Vec::new();
        for index in 0..count.ok_or_else(|| lacks("a copy of so large an array of atomics"))? {
            let paths = if globals[ty.0].op == Op::TypeStruct { within(&paths, index) } else { paths.clone() };
            let part = self.extract(pointer, &[index])?;
            parts.push(self.read_parts(part, globals.member_type(ty, index).unwrap_or(Type::NONE), paths)?);
        }
        self.compose(ty, parts)
    }

    /// With no value, it stores zero. An array whose length is an override must be zeroed element by element.
    pub fn write(&mut self, pointer: Value, value: Option<Expr>) -> Result<()> {
        let (paths, expression) = (self.atomics_behind(pointer), self.value(pointer)?);
        self.write_parts(expression, value, self.pointee(pointer), paths.iter().map(|path| &path[..]).collect())
    }

    fn write_parts(&mut self, pointer: Expr, value: Option<Expr>, ty: Type, paths: Paths) -> Result<()> {
        let globals = self.view.globals;
        let is_open = matches!(globals.shape(ty), Shape::Array { len: None, .. });
        if !is_open && (paths.is_empty() || scalar_of(globals, ty).is_ok()) {
            let value = value.map_or_else(|| self.zero(ty), Ok)?;
            self.store(pointer, value);
            return Ok(());
        }
        let write_part = |it: &mut Self, index: u32, access: &dyn Fn(Expr) -> Expression, paths: Paths| {
            let ty = globals.member_type(ty, index).unwrap_or(Type::NONE);
            let (pointer, part) = (it.build(access(pointer))?, value.map(|value| it.build(access(value))).transpose()?);
            it.write_parts(pointer, part, ty, paths)
        };
        if globals[ty.0].op == Op::TypeStruct {
            let mut members = 0..globals.values(ty.0).len() as u32;
            return members.try_for_each(|index| {
                write_part(self, index, &|base| Expression::AccessIndex { base, index }, within(&paths, index))
            });
        }
        let len = *globals.values(ty.0).get(1).ok_or_else(|| lacks("a store of a run-time array"))?;
        let counter_type = self.cx.insert_type(TypeInner::Scalar(Scalar::U32));
        let (counter, zero) = (self.variable(Some("i".into()), counter_type), self.literal(Literal::U32(0)));
        self.store(counter, zero);
        self.repeat(|it| {
            let (index, len, one) = (it.load(counter), it.unsigned(len)?, it.literal(Literal::U32(1)));
            let is_done = it.binary(B::GreaterEqual, index, len)?;
            it.break_if(is_done);
            write_part(it, 0, &|base| Expression::Access { base, index }, paths)?;
            it.binary(B::Add, index, one).map(|next| it.store(counter, next))
        })
    }

    fn repeat(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let body = self.gather(fill)?;
        self.push(Statement::Loop { body, continuing: Block::new(), break_if: None });
        Ok(())
    }

    fn break_if(&mut self, condition: Expr) {
        self.push(Statement::If { condition, accept: Block::from_vec(vec![Statement::Break]), reject: Block::new() });
    }

    pub fn atomic(&mut self, at: Value) -> Result<Option<Expr>> {
        let (globals, op, values) = (self.view.globals, self.view.op(at), self.view.values(at));
        if matches!(op, Op::AtomicFMinEXT | Op::AtomicFMaxEXT) {
            return Err(lacks(format!("Op{op}")));
        }
        let [target, _scope, semantics, ref rest @ ..] = *values else { return Err(lacks(format!("Op{op}"))) };
        if path_of(self.view, target).0.is_local() {
            return Err(lacks("an atomic operation on an image, or through a pointer that is not a variable's"));
        }
        let orders = MemorySemantics::Acquire
            | MemorySemantics::Release
            | MemorySemantics::AcquireRelease
            | MemorySemantics::SequentiallyConsistent;
        if globals.as_int(semantics).is_none_or(|bits| bits as u32 & orders != 0) {
            return Err(lacks("an atomic operation that acquires or releases"));
        }
        let (pointer, ty) = (self.value(target)?, self.pointee(target));
        let scalar = scalar_of(globals, ty)?;
        let fun = match (op, rest, scalar.kind) {
            (Op::AtomicLoad, ..) => return Ok(Some(self.load(pointer))),
            (Op::AtomicStore, &[value], _) => {
                let value = self.value(value)?;
                self.store(pointer, value);
                return Ok(None);
            }
            (Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak, &[_, value, compare], _) => {
                let (value, compare) = (self.value(value)?, self.value(compare)?);
                return self.compare_exchange(pointer, value, compare, scalar).map(Some);
            }
            (Op::AtomicIAdd | Op::AtomicIIncrement | Op::AtomicFAddEXT, ..) => F::Add,
            (Op::AtomicISub | Op::AtomicIDecrement, ..) => F::Subtract,
            (Op::AtomicSMin, _, ScalarKind::Sint) | (Op::AtomicUMin, _, ScalarKind::Uint) => F::Min,
            (Op::AtomicSMax, _, ScalarKind::Sint) | (Op::AtomicUMax, _, ScalarKind::Uint) => F::Max,
            (Op::AtomicAnd, ..) => F::And,
            (Op::AtomicOr, ..) => F::InclusiveOr,
            (Op::AtomicXor, ..) => F::ExclusiveOr,
            (Op::AtomicExchange, ..) => F::Exchange { compare: None },
            _ => return Err(lacks(format!("Op{op} on an integer of the other signedness"))),
        };
        let value = if let &[value] = rest { self.value(value)? } else { self.scalar(scalar, 1)? };
        let ty = self.cx.ty(ty)?;
        let is_wanted = self.variables.use_count(at) > 0 || op == Op::AtomicExchange;
        let result =
            if is_wanted { Some(self.result(Expression::AtomicResult { ty, comparison: false })) } else { None };
        self.push(Statement::Atomic { pointer, fun, value, result });
        Ok(result)
    }

    /// WGSL's exchange may fail for no reason, so it is tried until it succeeds or finds another value.
    fn compare_exchange(&mut self, pointer: Expr, value: Expr, compare: Expr, scalar: Scalar) -> Result<Expr> {
        let ty = self
            .cx
            .bridge
            .module
            .generate_predeclared_type(naga::PredeclaredType::AtomicCompareExchangeWeakResult(scalar));
        let found_type = self.cx.insert_type(TypeInner::Scalar(scalar));
        let found = self.variable(Some("found".into()), found_type);
        self.repeat(|it| {
            let result = it.result(Expression::AtomicResult { ty, comparison: true });
            it.push(Statement::Atomic {
                pointer,
                fun: F::Exchange { compare: Some(compare) },
                value,
                result: Some(result),
            });
            let (old, exchanged) = (it.extract(result, &[0])?, it.extract(result, &[1])?);
            it.store(found, old);
            let differs = it.binary(B::NotEqual, old, compare)?;
            it.binary(B::LogicalOr, exchanged, differs).map(|is_done| it.break_if(is_done))
        })?;
        Ok(self.load(found))
    }
}
