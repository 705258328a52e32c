//! Lowers one entry point of a module to [`Code`](crate::code::Code).

mod arithmetic;
mod composites;
mod constants;
mod declarations;
mod emitter;
mod entry;
mod fragments;
mod function;
mod geometry;
mod heaps;
mod images;
mod instruction;
mod marks;
mod matrices;
mod memory;
mod module;
mod opaque;
mod order;
mod packing;
mod ports;
mod ray_queries;
mod ray_tracing;
mod small_floats;
mod stages;
mod subgroups;
mod tensors;
mod untyped;
mod variables;
mod vendors;

use std::rc::Rc;

use planish_spec::Op;
use planish_spec::arith::Scalar;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{Row, Term, UNDEFINED};
use crate::error::{malformed, unsupported};
use crate::program::Needs;
use crate::types::{Field, Shape};
use crate::{LoadError, Setup, Stage, TypeId, Types};
use emitter::Emitter;
use function::Callee;
use heaps::Heaps;
use module::{Inst, Module};
use opaque::Opaque;
use variables::Variables;

type Result<T, E = LoadError> = std::result::Result<T, E>;

/// The most scalars in one value or private variable, and in all that a program defines.
const MAX_SCALARS: u64 = 1 << 20;
const MAX_TOTAL_SCALARS: u64 = 1 << 24;

#[derive(Clone)]
struct Value {
    ty: TypeId,
    /// Its scalars, depth first. Values share rows: to take one apart or put one together runs no code.
    terms: Rc<[Term]>,
}

struct Loader<'a> {
    module: &'a Module<'a>,
    setup: &'a Setup,
    stage: Stage,
    /// The ids that the entry point lists.
    interface_variables: &'a [u32],
    emit: Emitter,
    types: Types,
    type_ids: FxHashMap<u32, TypeId>,
    opaque: FxHashMap<TypeId, Opaque>,
    /// How many invocations a workgroup has. It is found only for a module with cooperative matrices.
    workgroup_invocations: u32,
    /// The row that counts an invocation's calls into a ray-tracing pipeline.
    call_counter: Row,
    values: FxHashMap<u32, Value>,
    /// Declarations that could not be loaded, which matters only if the entry point uses them.
    failures: FxHashMap<u32, LoadError>,
    variables: Variables,
    heaps: Heaps,
    has_untyped_pointers: bool,
    /// The functions that have been called so far, and their indices by id.
    callees: Vec<Callee>,
    callee_indices: FxHashMap<u32, u32>,
    needs: Needs,
    /// The ids that are made from one that is decorated `NonUniform`.
    after_non_uniform: FxHashSet<u32>,
    /// `Coherent` and `Volatile`, as bits of [`Accesses`](crate::Accesses), of the access chains and images that have them.
    qualifiers: FxHashMap<u32, u32>,
    total_scalars: u64,
}

impl<'a> Loader<'a> {
    fn new(module: &'a Module<'a>, setup: &'a Setup) -> Loader<'a> {
        Loader {
            module,
            setup,
            stage: Stage::Compute,
            interface_variables: &[],
            emit: Emitter::new(),
            types: Types::default(),
            type_ids: FxHashMap::default(),
            opaque: FxHashMap::default(),
            workgroup_invocations: 1,
            call_counter: UNDEFINED,
            values: FxHashMap::default(),
            failures: FxHashMap::default(),
            variables: Variables::default(),
            heaps: Heaps::default(),
            has_untyped_pointers: false,
            callees: Vec::new(),
            callee_indices: FxHashMap::default(),
            needs: Needs::default(),
            after_non_uniform: FxHashSet::default(),
            qualifiers: FxHashMap::default(),
            total_scalars: 0,
        }
    }

    fn declare_globals(&mut self) {
        // Workgroup blocks overlay each other from the start of workgroup memory, so shared outputs come after them.
        let (last, first): (Vec<&Inst<'_>>, Vec<_>) = self.module.globals.iter().partition(|inst| {
            inst.op == Op::Variable && inst.word(0).is_ok_and(|class| self.is_shared_interface(class))
        });
        for inst in first.into_iter().chain(last) {
            self.emit.origin.op = inst.op;
            self.emit.origin.offset = inst.offset as u32;
            let outcome = match inst.op {
                Op::Variable => self.global_variable(inst),
                Op::UntypedVariableKHR | Op::ConstantSizeOfEXT => self.heap_declaration(inst),
                _ if inst.ty == 0 => self.declare_type(inst),
                _ => self.constant(inst),
            };
            if let Err(error) = outcome {
                self.failures.insert(inst.id, inst.blame(error));
            }
        }
        let (counter, zero) = (self.emit.fresh(emitter::U32), self.emit.uint(0));
        self.emit.copy(&[counter], &[zero]);
        self.call_counter = counter.row;
        self.emit.code.prologue = 0..self.emit.code.instructions.len();
        self.emit.folds = false;
    }

    fn missing<T>(&self, id: u32, what: &str) -> Result<T> {
        match self.failures.get(&id) {
            Some(failure) => Err(failure.clone()),
            None => malformed(format!("%{id} is not {what}")),
        }
    }

    fn ty(&self, id: u32) -> Result<TypeId> {
        self.type_ids.get(&id).copied().map_or_else(|| self.missing(id, "a type"), Ok)
    }

    fn value(&mut self, id: u32) -> Result<Value> {
        self.variables.note_use(id);
        let value = self.values.get(&id).cloned().map_or_else(|| self.missing(id, "a value here"), Ok)?;
        self.spend(value.terms.len() as u64)?;
        Ok(value)
    }

    fn operand(&mut self, inst: &Inst<'_>, index: usize) -> Result<Value> {
        self.value(inst.word(index)?)
    }

    fn terms(&mut self, inst: &Inst<'_>, index: usize) -> Result<Rc<[Term]>> {
        Ok(self.operand(inst, index)?.terms)
    }

    fn scalar(&mut self, inst: &Inst<'_>, index: usize) -> Result<Term> {
        match *self.terms(inst, index)? {
            [term] => Ok(term),
            _ => malformed("an operand is not a scalar"),
        }
    }

    /// The bits of an operand that must be a constant.
    fn known(&mut self, inst: &Inst<'_>, index: usize) -> Result<u64> {
        let term = self.scalar(inst, index)?;
        self.emit.known(term).map_or_else(|| malformed("an operand is not a defined constant"), Ok)
    }

    /// Counts work on this many scalars, so that a small module cannot take much time or memory to load.
    fn spend(&mut self, scalars: u64) -> Result<()> {
        if scalars > MAX_SCALARS {
            return unsupported(format!("a value of more than {MAX_SCALARS} scalars"));
        }
        self.total_scalars += scalars;
        if self.total_scalars.max(self.emit.code.rows.into()) > MAX_TOTAL_SCALARS {
            return unsupported(format!("a program of more than {MAX_TOTAL_SCALARS} scalar operands"));
        }
        Ok(())
    }

    /// The scalars of a type that a value may have.
    fn fields(&mut self, ty: TypeId) -> Result<Vec<Field>> {
        self.spend(self.types[ty].scalars.saturating_mul(u64::from(self.types[ty].depth / 8) + 1))?;
        if self.types.is_unsized(ty) {
            return malformed("a value holds a run-time array");
        }
        Ok(self.types.fields(ty, u64::MAX >> 1))
    }

    /// The type of a scalar, or of the components of a vector or a matrix.
    fn component(&self, mut ty: TypeId) -> Result<Scalar> {
        loop {
            match self.types[ty].shape {
                Shape::Scalar { ty, .. } => return Ok(ty),
                Shape::Pointer { .. } => return Ok(crate::types::ADDRESS),
                Shape::Array { element, .. } => ty = element,
                _ => return malformed("a type is not numeric"),
            }
        }
    }

    fn result_component(&self, inst: &Inst<'_>) -> Result<Scalar> {
        self.component(self.ty(inst.ty)?)
    }

    /// New rows for a value, in a run.
    fn fresh(&mut self, ty: TypeId) -> Result<Vec<Term>> {
        Ok(self.fields(ty)?.iter().map(|field| self.emit.fresh(field.ty)).collect())
    }

    fn undefined(&mut self, ty: TypeId) -> Result<Vec<Term>> {
        Ok(self.fields(ty)?.iter().map(|field| Term { row: UNDEFINED, ty: field.ty }).collect())
    }

    fn define(&mut self, inst: &Inst<'_>, terms: Vec<Term>) -> Result<()> {
        self.define_as(inst.id, self.ty(inst.ty)?, terms)
    }

    fn define_as(&mut self, id: u32, ty: TypeId, terms: Vec<Term>) -> Result<()> {
        if terms.len() as u64 != self.types[ty].scalars {
            return malformed("the operands do not suit the type of the result");
        }
        self.spend(terms.len() as u64)?;
        self.values.insert(id, Value { ty, terms: terms.into() });
        Ok(())
    }
}
