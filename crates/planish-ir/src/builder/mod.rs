//! Building code in order: at the end of a body, or in the middle of one that is being edited.
//!
//! ```
//! # use planish_ir::{Builder, Globals, Op, Value};
//! /// `for (i = 0; i < n; i++) { if (odd) *p = i; }`, and the last `i`.
//! fn count(b: &mut Builder, globals: &mut Globals, [n, odd, p]: [Value; 3]) -> Value {
//!     let (zero, one) = (globals.u32_constant(0), globals.u32_constant(1));
//!     let (counting, params) = b.loop_(globals, &[zero]);
//!     let is_done = b.compare(globals, Op::UGreaterThanEqual, params[0], n);
//!     b.exit_if(is_done, counting, &params);
//!     b.if_(odd);
//!     b.store(p, params[0]);
//!     b.close();
//!     let stepped = b.binary(globals, Op::IAdd, params[0], one);
//!     b.next(counting, &[stepped]);
//!     b.end(globals)[0]
//! }
//! ```

mod clone;
mod constructs;
mod instructions;
mod sink;

use smallvec::SmallVec;

pub use clone::{Remap, Substitution};
pub use sink::{Cursor, Sink};

use crate::{Code, Editor, Globals, Inst, Op, Origin, Type, Value, View};

/// Adds instructions one after another, each at the current `origin`.
///
/// It does not check its operands. Where they do not fit, an inferred type is missing, which the verifier reports.
#[derive(Default)]
pub struct Builder<S = Code> {
    pub body: S,
    pub origin: Origin,
    /// The constructs that it has opened and not yet ended, outermost first.
    open: SmallVec<[constructs::Open; 4]>,
}

impl Builder {
    pub fn with_capacity(instructions: usize) -> Builder {
        Builder::new(Code::with_capacity(instructions))
    }
}

impl<'b> Editor<'b> {
    /// A builder whose code goes just before an instruction.
    #[inline]
    pub fn before(&mut self, before: impl Into<Value>) -> Builder<Cursor<'_, 'b>> {
        Builder::new(Cursor { editor: self, before: before.into() })
    }
}

impl Builder<Cursor<'_, '_>> {
    /// Goes on before another instruction. The code in between is now inside the open constructs.
    pub fn move_before(&mut self, before: Value) {
        self.body.before = before;
    }
}

impl<S: Sink> Builder<S> {
    #[inline]
    pub fn new(body: S) -> Builder<S> {
        Builder { body, origin: Origin::NONE, open: SmallVec::new() }
    }

    #[inline]
    pub fn at(self, origin: Origin) -> Builder<S> {
        Builder { origin, ..self }
    }

    /// An instruction that has a result.
    #[inline]
    pub fn compute(&mut self, op: Op, ty: Type, values: &[Value], literals: &[u32]) -> Value {
        self.body.add(Inst::new(op, ty).at(self.origin), values, literals)
    }

    /// An instruction that has no result.
    #[inline]
    pub fn statement(&mut self, op: Op, values: &[Value], literals: &[u32]) -> Value {
        self.compute(op, Type::NONE, values, literals)
    }

    /// An instruction that has no result and no operands.
    #[inline]
    pub fn mark(&mut self, op: Op) -> Value {
        self.statement(op, &[], &[])
    }

    #[inline]
    pub fn param(&mut self, ty: Type) -> Value {
        self.compute(Op::Param, ty, &[], &[])
    }

    #[inline]
    fn type_of(&self, globals: &Globals, value: Value) -> Type {
        View::new(globals, self.body.code()).ty(value)
    }
}
