//! What expressions read and statements write, as far as it matters to where an expression is printed.

use naga::valid::FunctionInfo;
use naga::{
    AddressSpace, Expression, Function, ImageClass, MemoryDecorations, Module, Statement, StorageAccess, TypeInner,
};

use crate::operands::{self, Expr};
use crate::uniformity::{self, Demands};

/// A location, or a class of them. Local variables come after these, and then global ones.
pub type Location = usize;
/// Private variables, and whatever arguments point to.
const PRIVATE: Location = 0;
/// Writable buffers and textures, which may all be one allocation.
const STORAGE: Location = 1;
/// Written with every workgroup variable.
const WORKGROUP: Location = 2;
/// Written by whatever orders shared memory, and read with all of that.
pub const FENCE: Location = 3;
/// Written where the active invocations may change.
pub const CONTROL: Location = 4;
const FIRST_VARIABLE: Location = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purity {
    /// Its result follows from its arguments and from what nothing writes.
    Constant,
    Reads,
    Impure,
}

#[derive(Clone, Copy)]
pub struct Memory<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub info: &'a FunctionInfo,
    /// That of each function so far.
    pub purities: &'a [Purity],
}

impl Memory<'_> {
    pub fn locations(self) -> usize {
        FIRST_VARIABLE + self.function.local_variables.len() + self.module.global_variables.len()
    }

    pub fn inner(&self, at: Expr) -> &TypeInner {
        self.info[at].ty.inner_with(&self.module.types)
    }

    /// Where a pointer points, unless nothing can write there, and whether other invocations can.
    fn location(self, pointer: Expr) -> Option<(Location, bool)> {
        let variable = match *operands::root(&self.function.expressions, pointer) {
            Expression::LocalVariable(variable) => return Some((FIRST_VARIABLE + variable.index(), false)),
            Expression::GlobalVariable(variable) => variable,
            _ => return Some((PRIVATE, false)),
        };
        match self.module.global_variables[variable].space {
            AddressSpace::WorkGroup => {
                Some((FIRST_VARIABLE + self.function.local_variables.len() + variable.index(), true))
            }
            AddressSpace::Storage { access } if access != StorageAccess::LOAD => Some((STORAGE, true)),
            AddressSpace::Private => Some((PRIVATE, false)),
            _ => None,
        }
    }

    /// Whether this is an atomic or volatile load, which must be made once and where it stands.
    pub fn is_ordered(self, at: Expr) -> bool {
        let Expression::Load { pointer } = self.function.expressions[at] else { return false };
        let is_volatile = |it: naga::Handle<naga::GlobalVariable>| {
            self.module.global_variables[it].memory_decorations != MemoryDecorations::empty()
        };
        let root = operands::root(&self.function.expressions, pointer);
        self.inner(pointer).is_atomic_pointer(&self.module.types)
            || matches!(*root, Expression::GlobalVariable(it) if is_volatile(it))
    }

    /// Visits what an expression itself reads.
    pub fn reads(self, at: Expr, mut visit: impl FnMut(Location)) {
        let expression = &self.function.expressions[at];
        let location = match *expression {
            Expression::Load { pointer } => self.location(pointer),
            Expression::ImageLoad { image, .. } => {
                matches!(self.inner(image), TypeInner::Image { class: ImageClass::Storage { .. }, .. })
                    .then_some((STORAGE, true))
            }
            Expression::CallResult(callee) if self.purities[callee.index()] == Purity::Reads => {
                return [PRIVATE, STORAGE, WORKGROUP, FENCE].into_iter().for_each(visit);
            }
            _ => (uniformity::of_expression(expression) != Demands::NONE).then_some((CONTROL, false)),
        };
        if let Some((location, is_shared)) = location {
            visit(location);
            if is_shared {
                visit(FENCE);
            }
        }
    }

    /// Visits what a statement itself writes.
    pub fn writes(self, statement: &Statement, mut visit: impl FnMut(Location)) {
        let through = |pointer: Expr, visit: &mut dyn FnMut(Location)| {
            let Some((location, is_shared)) = self.location(pointer) else { return };
            visit(location);
            if is_shared && location != STORAGE {
                visit(WORKGROUP);
            }
        };
        match *statement {
            Statement::Store { pointer, .. } if !self.inner(pointer).is_atomic_pointer(&self.module.types) => {
                through(pointer, &mut visit)
            }
            Statement::ImageStore { .. } => visit(STORAGE),
            Statement::Call { function, .. } if self.purities[function.index()] != Purity::Impure => {}
            Statement::Call { ref arguments, .. } => {
                let pointers = arguments.iter().filter(|&&it| self.inner(it).pointer_space().is_some());
                pointers.for_each(|&pointer| through(pointer, &mut visit));
                [PRIVATE, FENCE, CONTROL].into_iter().for_each(visit);
            }
            Statement::If { .. } | Statement::Switch { .. } | Statement::Loop { .. } => visit(CONTROL),
            Statement::Emit(_)
            | Statement::Block(_)
            | Statement::Break
            | Statement::Continue
            | Statement::Return { .. } => {}
            _ => [FENCE, CONTROL].into_iter().for_each(visit),
        }
    }

    /// How freely a call of this function can move.
    pub fn purity(self) -> Purity {
        let is_local = |location: Location| {
            (FIRST_VARIABLE..FIRST_VARIABLE + self.function.local_variables.len()).contains(&location)
        };
        let mut is_impure =
            self.function.arguments.iter().any(|it| self.module.types[it.ty].inner.pointer_space().is_some());
        operands::each_statement(&self.function.body, |statement| {
            self.writes(statement, |location| is_impure |= location != CONTROL && !is_local(location));
        });
        let mut reads = false;
        for (at, _) in self.function.expressions.iter() {
            is_impure |= self.is_ordered(at);
            self.reads(at, |location| {
                (is_impure, reads) = (is_impure || location == CONTROL, reads || !is_local(location))
            });
        }
        match (is_impure, reads) {
            (true, _) => Purity::Impure,
            (_, true) => Purity::Reads,
            _ => Purity::Constant,
        }
    }
}
