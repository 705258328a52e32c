//! Building a body from front to back.

use crate::{Code, Inst, Op, Origin, Type, Value};

/// Appends instructions to a body, each at the current `origin`. The order of the calls is the order
/// of the code, as the [crate's documentation](crate) lays it out.
#[derive(Default)]
pub struct Builder {
    pub body: Code,
    pub origin: Origin,
}

impl Builder {
    pub fn with_capacity(instructions: usize) -> Builder {
        Builder { body: Code::with_capacity(instructions), origin: Origin::NONE }
    }

    /// An instruction that has a result.
    #[inline]
    pub fn compute(&mut self, op: Op, ty: Type, values: &[Value], literals: &[u32]) -> Value {
        self.body.push(Inst::new(op, ty).at(self.origin), values, literals)
    }

    /// An instruction that has no result, or the opener or divider of a construct.
    #[inline]
    pub fn statement(&mut self, op: Op, values: &[Value], literals: &[u32]) -> Value {
        self.compute(op, Type::NONE, values, literals)
    }

    #[inline]
    pub fn mark(&mut self, op: Op) -> Value {
        self.statement(op, &[], &[])
    }

    #[inline]
    pub fn param(&mut self, ty: Type) -> Value {
        self.compute(Op::Param, ty, &[], &[])
    }

    /// An `Exit`, `Next` or `Fallthrough`.
    #[inline]
    pub fn jump(&mut self, op: Op, construct: Value, arguments: impl IntoIterator<Item = Value>) -> Value {
        self.body.push_from(Inst::untyped(op).at(self.origin), std::iter::once(construct).chain(arguments), &[])
    }

    pub fn store(&mut self, pointer: Value, value: Value) -> Value {
        self.statement(Op::Store, &[pointer, value], &[])
    }
}
