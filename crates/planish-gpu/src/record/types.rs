//! The IR's types, constants and composites for a [`Layout`].

use planish_ir::{Op, Shape, Type, Value, Values, View};

use super::Recorder;
use crate::capabilities::Features;
use crate::data::{Kind, Layout};

impl Recorder {
    /// The type that a value has while the kernel computes with it.
    pub fn ty(&mut self, layout: Layout) -> Type {
        if let Some(&ty) = self.types.get(&layout) {
            return ty;
        }
        let ty = match layout {
            Layout::Scalar(kind) => self.new_scalar_type(kind),
            Layout::Vector(kind, len) => {
                let element = self.scalar_type(kind);
                self.globals.vector_type(element, len as u32)
            }
            Layout::Array(&element, len) => self.array_type(element, len as u32),
            Layout::Struct(members) => {
                let members: Values = members.iter().map(|&member| self.ty(member).0).collect();
                self.globals.intern_type(Op::TypeStruct, &members, &[])
            }
        };
        self.types.insert(layout, ty);
        ty
    }

    fn new_scalar_type(&mut self, kind: Kind) -> Type {
        match kind {
            Kind::F16 => self.require(Features::F16),
            Kind::F64 => self.require(Features::F64),
            Kind::U64 | Kind::I64 => self.require(Features::INT64),
            Kind::Bool | Kind::U32 | Kind::I32 | Kind::F32 => {}
        }
        match kind {
            Kind::Bool => self.globals.bool_type(),
            _ if kind.is_float() => self.globals.intern_type(Op::TypeFloat, &[], &[kind.bits()]),
            _ => self.globals.int_type(kind.bits(), kind.is_signed()),
        }
    }

    pub fn scalar_type(&mut self, kind: Kind) -> Type {
        self.ty(Layout::Scalar(kind))
    }

    pub fn array_type(&mut self, element: Layout, len: u32) -> Type {
        let operands = [self.ty(element).0, self.globals.u32_constant(len)];
        self.globals.intern_type(Op::TypeArray, &operands, &[])
    }

    pub fn type_of(&self, value: Value) -> Type {
        View::new(&self.globals, &self.frame().builder.body).ty(value)
    }

    /// The kind of a scalar, or of a vector's components.
    pub fn kind_of(&self, value: Value) -> Kind {
        match self.globals.scalar_shape(self.type_of(value)) {
            Shape::Int { width, signed } => Kind::integer(width.into(), signed),
            Shape::Float { width: 16 } => Kind::F16,
            Shape::Float { width: 32 } => Kind::F32,
            Shape::Float { .. } => Kind::F64,
            _ => Kind::Bool,
        }
    }

    /// The scalar or vector type of this kind that has as many components as `value`.
    pub fn type_like(&mut self, value: Value, kind: Kind) -> Type {
        match self.globals.shape(self.type_of(value)) {
            Shape::Vector { len, .. } => self.ty(Layout::Vector(kind, len as usize)),
            _ => self.scalar_type(kind),
        }
    }

    /// The constant of the same type as `value` that has these bits in every component.
    pub fn constant_like(&mut self, value: Value, bits: u64) -> Value {
        self.globals.constant(self.type_of(value), bits)
    }

    /// The constant that a buffer would hold as these bytes.
    pub fn constant(&mut self, layout: Layout, bytes: &[u8]) -> Value {
        let ty = self.ty(layout);
        if let Layout::Scalar(kind) = layout {
            return self.globals.constant(ty, kind.read_bits(bytes));
        }
        let member = |index| self.constant(layout.member(index), &bytes[layout.offset(index)..]);
        let members: Values = (0..layout.member_count()).map(member).collect();
        self.globals.composite(ty, &members)
    }

    pub fn construct(&mut self, ty: Type, members: &[Value]) -> Value {
        if members.iter().all(|&member| self.globals.is_constant(member)) {
            return self.globals.composite(ty, members);
        }
        self.build(|b, _| b.construct(ty, members))
    }

    /// Makes a composite of what `member` gives for each index.
    pub fn construct_with(&mut self, layout: Layout, mut member: impl FnMut(&mut Recorder, usize) -> Value) -> Value {
        let members: Values = (0..layout.member_count()).map(|index| member(self, index)).collect();
        let ty = self.ty(layout);
        self.construct(ty, &members)
    }

    /// It looks through a construction, so that the host can work out a grid from a member of an argument.
    pub fn extract(&mut self, composite: Value, index: usize) -> Value {
        let body = &self.frame().builder.body;
        if composite.is_local()
            && body[composite].op == Op::CompositeConstruct
            && let Some(&member) = body.values(composite).get(index)
        {
            return member;
        }
        self.build(|b, globals| b.extract(globals, composite, &[index as u32]))
    }

    /// Repeats a scalar for each component of `like`, unless it has as many already.
    pub fn splat_like(&mut self, like: Value, scalar: Value) -> Value {
        let ty = self.type_like(like, self.kind_of(scalar));
        match self.globals.shape(ty) {
            Shape::Vector { len, .. } if ty != self.type_of(scalar) => {
                self.construct(ty, &Values::from_elem(scalar, len as usize))
            }
            _ => scalar,
        }
    }

    /// Applies `action` to the scalars that stand at each place in `operands`, and gives the composite of its results.
    pub fn map_scalars<const N: usize>(
        &mut self,
        layout: Layout,
        operands: [Value; N],
        action: &mut impl FnMut(&mut Recorder, [Value; N]) -> Value,
    ) -> Value {
        if let Layout::Scalar(_) = layout {
            return action(self, operands);
        }
        self.construct_with(layout, |r, index| {
            let members = operands.map(|operand| r.extract(operand, index));
            r.map_scalars(layout.member(index), members, action)
        })
    }
}
