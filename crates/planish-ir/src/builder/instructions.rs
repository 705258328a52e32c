//! Instructions whose result type follows from their operands.

use planish_spec::StorageClass;

use super::{Builder, Sink};
use crate::{Globals, Op, Shape, Type, Value, Values};

impl<S: Sink> Builder<S> {
    /// A variable of the function.
    pub fn variable(&mut self, globals: &mut Globals, pointee: Type) -> Value {
        let ty = globals.pointer_type(StorageClass::Function, pointee);
        self.compute(Op::Variable, ty, &[], &[StorageClass::Function])
    }

    pub fn access_chain(&mut self, globals: &mut Globals, base: Value, indices: &[Value]) -> Value {
        let ty = globals.chain_type(self.type_of(globals, base), indices).unwrap_or(Type::NONE);
        let values: Values = [base].iter().chain(indices).copied().collect();
        self.compute(Op::AccessChain, ty, &values, &[])
    }

    pub fn load(&mut self, globals: &Globals, pointer: Value) -> Value {
        let ty = globals.pointee(self.type_of(globals, pointer)).unwrap_or(Type::NONE);
        self.compute(Op::Load, ty, &[pointer], &[])
    }

    pub fn store(&mut self, pointer: Value, value: Value) -> Value {
        self.statement(Op::Store, &[pointer, value], &[])
    }

    pub fn extract(&mut self, globals: &Globals, whole: Value, path: &[u32]) -> Value {
        let ty = globals.part_type(self.type_of(globals, whole), path).unwrap_or(Type::NONE);
        self.compute(Op::CompositeExtract, ty, &[whole], path)
    }

    pub fn construct(&mut self, ty: Type, members: &[Value]) -> Value {
        self.compute(Op::CompositeConstruct, ty, members, &[])
    }

    /// An operation whose result has the type of its first operand.
    pub fn binary(&mut self, globals: &Globals, op: Op, a: Value, b: Value) -> Value {
        self.compute(op, self.type_of(globals, a), &[a, b], &[])
    }

    /// An operation that gives a boolean for each component.
    pub fn compare(&mut self, globals: &mut Globals, op: Op, a: Value, b: Value) -> Value {
        let mut ty = globals.bool_type();
        if let Shape::Vector { len, .. } = globals.shape(self.type_of(globals, a)) {
            ty = globals.vector_type(ty, len);
        }
        self.compute(op, ty, &[a, b], &[])
    }

    pub fn select(&mut self, globals: &Globals, condition: Value, a: Value, b: Value) -> Value {
        self.compute(Op::Select, self.type_of(globals, a), &[condition, a, b], &[])
    }

    pub fn call(&mut self, globals: &Globals, function: Value, arguments: &[Value]) -> Value {
        let values: Values = [function].iter().chain(arguments).copied().collect();
        self.compute(Op::FunctionCall, globals[function].ty, &values, &[])
    }
}
