//! Making composites and taking them apart.

use naga::{Expression, SwizzleComponent};
use planish_ir::{Op, Shape, Type, Value};

use super::function::Lowering;
use super::variables::inserted_into;
use crate::error::{Result, lacks};
use crate::operands::Expr;
use crate::types::vector_size;

impl Lowering<'_, '_> {
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Result<Expr> {
        if let (Shape::Vector { len, .. }, Some(size)) = (self.view.globals.shape(ty), vector_size(parts.len()))
            && len as usize == parts.len()
            && parts.iter().all(|&part| part == parts[0])
        {
            let value = self.value(parts[0])?;
            return Ok(self.emit(Expression::Splat { size, value }));
        }
        let components = parts.iter().map(|&part| self.value(part)).collect::<Result<_>>()?;
        self.compose(ty, components)
    }

    pub fn compose(&mut self, ty: Type, components: Vec<Expr>) -> Result<Expr> {
        let ty = self.cx.ty(ty)?;
        Ok(self.emit(Expression::Compose { ty, components }))
    }

    /// A part of a value, or a pointer to a part.
    pub fn extract(&mut self, whole: Expr, path: &[u32]) -> Result<Expr> {
        path.iter().try_fold(whole, |base, &index| self.build(Expression::AccessIndex { base, index }))
    }

    /// Some components of a vector: one to four.
    pub fn swizzle(&mut self, vector: Expr, components: &[u32]) -> Result<Expr> {
        let Some(size) = vector_size(components.len()) else { return self.extract(vector, &components[..1]) };
        let pattern = [0, 1, 2, 3].map(|at| SwizzleComponent::from_index(components.get(at).copied().unwrap_or(0)));
        self.build(Expression::Swizzle { size, vector, pattern })
    }

    /// Each run of components from one vector is a swizzle.
    pub fn shuffle(&mut self, ty: Type, vectors: [Value; 2], components: &[u32]) -> Result<Expr> {
        let globals = self.view.globals;
        let lens = vectors.map(|vector| globals.member_count(self.view.ty(vector)).unwrap_or(0));
        if components.len() > 4 || lens.iter().any(|&len| len > 4) {
            return Err(lacks("vectors of more than 4 components"));
        }
        let source = |&index: &u32| match index.checked_sub(lens[0]) {
            _ if index == u32::MAX => (vectors[0], 0),
            Some(index) => (vectors[1], index),
            None => (vectors[0], index),
        };
        let sources: Vec<(Value, u32)> = components.iter().map(source).collect();
        let mut parts = Vec::new();
        for run in sources.chunk_by(|a, b| a.0 == b.0) {
            let (vector, indices) = (run[0].0, run.iter().map(|&(_, index)| index).collect::<Vec<u32>>());
            if globals.is_constant(vector) || globals.is_undef(vector) {
                for index in indices {
                    parts.push(match globals.values(vector).get(index as usize) {
                        Some(&component) => self.value(component)?,
                        None => self.scalar(super::types::scalar_of(globals, ty)?, 0)?,
                    });
                }
                continue;
            }
            let is_whole = indices.iter().copied().eq(0..globals.member_count(self.view.ty(vector)).unwrap_or(0));
            let vector = self.value(vector)?;
            parts.push(if is_whole { vector } else { self.swizzle(vector, &indices)? });
        }
        if let [only] = parts[..] { Ok(only) } else { self.compose(ty, parts) }
    }

    /// An assignment to a part of a variable, which may hold the rest already.
    pub fn insertion(&mut self, at: Value) -> Result<()> {
        let (view, class) = (self.view, self.variables.class(at));
        let values = view.values(at);
        self.assign(class, inserted_into(view, at), at)?;
        self.introduce(class)?;
        let variable = self.pointer_of(class, at)?;
        let (pointer, part) = match view.op(at) {
            Op::CompositeInsert => (self.extract(variable, view.literals(at))?, values[0]),
            _ => (self.element(variable, view.ty(at), values[2])?, values[1]),
        };
        let part = self.value(part)?;
        self.store(pointer, part);
        self.snapshot(at)
    }

    /// The same members in a type that has another layout.
    pub fn relaid(&mut self, value: Expr, from: Type, to: Type) -> Result<Expr> {
        const MAX_LEAVES: u32 = 4096;
        let globals = self.view.globals;
        if self.cx.ty(from)? == self.cx.ty(to)? {
            return Ok(value);
        }
        let count = globals.member_count(to).filter(|_| globals.leaves(to) <= MAX_LEAVES);
        let mut members = Vec::new();
        for index in 0..count.ok_or_else(|| lacks("a copy of so large an array to another layout"))? {
            let [from, to] = [from, to].map(|ty| globals.member_type(ty, index).unwrap_or(Type::NONE));
            let member = self.extract(value, &[index])?;
            members.push(self.relaid(member, from, to)?);
        }
        self.compose(to, members)
    }
}
