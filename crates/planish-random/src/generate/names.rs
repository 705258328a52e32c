//! The variables and values that are in scope.
//!
//! A variable lives in memory, as front ends write it, or in a register: then the generator tracks its value and
//! writes the phis, as an optimiser would have. The code that uses a variable does not know which.

use planish_spec::{Op, StorageClass};

use super::Generator;
use super::module::{Id, Value, append};
use super::types::Type;

#[derive(Clone, Copy)]
pub struct Name {
    /// Tells it from another that has had the same position in the scope.
    pub key: Id,
    pub ty: Type,
    pub home: Home,
    pub access: Access,
    /// It is an integer that is at least zero and below this.
    pub below: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// `None` until it has been written.
    Register(Option<Id>),
    Memory(Pointer),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pointer {
    pub id: Id,
    pub class: u32,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Variable,
    Parameter,
    Chain,
}

/// What random statements may do with a name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// It may not have been written yet.
    Hidden,
    Constant,
    /// They may read it, but only the code that declared it writes it.
    Managed,
    Free,
}

impl Name {
    pub fn is_in_memory(&self) -> bool {
        matches!(self.home, Home::Memory(_))
    }

    /// Whether it is one SSA value wherever it is in scope.
    pub fn is_value(&self) -> bool {
        self.access == Access::Constant && !self.is_in_memory()
    }
}

impl Generator {
    /// Brings a name into scope, and gives its position there.
    pub fn name(&mut self, ty: Type, home: Home, access: Access) -> usize {
        self.function.names.push(Name { key: self.module.id(), ty, home, access, below: None });
        self.function.names.len() - 1
    }

    /// Lets later code use a value.
    pub fn remember(&mut self, value: Value) -> usize {
        self.name(value.ty, Home::Register(Some(value.id)), Access::Constant)
    }

    pub fn local_variable(&mut self, ty: Type, initial: Option<Id>) -> Pointer {
        let pointer = self.module.pointer(StorageClass::Function, ty);
        Pointer { id: self.local_of(pointer, initial), class: StorageClass::Function, origin: Origin::Variable }
    }

    /// A variable of the function with the type `pointer`.
    pub fn local_of(&mut self, pointer: Id, initial: Option<Id>) -> Id {
        let id = self.module.id();
        append(
            &mut self.function.variables,
            Op::Variable,
            &[&[pointer, id, StorageClass::Function], initial.as_slice()],
        );
        id
    }

    pub fn declare_unset(&mut self, ty: Type) -> usize {
        // Only memory can be indexed at run time.
        let percent = if matches!(ty, Type::Lanes(..)) { self.style.registers } else { self.style.registers / 2 };
        let home =
            if self.chance(100 - percent) { Home::Memory(self.local_variable(ty, None)) } else { Home::Register(None) };
        self.name(ty, home, Access::Hidden)
    }

    pub fn declare(&mut self, initial: Value, access: Access) -> usize {
        let name = self.declare_unset(initial.ty);
        self.set(name, initial);
        self.function.names[name].access = access;
        name
    }

    /// The value of a name that is in a register.
    pub fn register(&mut self, name: Name) -> Id {
        match name.home {
            Home::Register(Some(id)) => id,
            _ => self.module.global(Op::Undef, name.ty, &[]).id,
        }
    }

    pub fn get(&mut self, name: usize) -> Value {
        let name = self.function.names[name];
        match name.home {
            Home::Register(_) => Value { id: self.register(name), ty: name.ty },
            Home::Memory(pointer) => self.read(pointer.id, pointer.class, name.ty),
        }
    }

    pub fn set(&mut self, name: usize, value: Value) {
        match self.function.names[name].home {
            Home::Register(_) => self.function.names[name].home = Home::Register(Some(value.id)),
            Home::Memory(pointer) => self.write(pointer.id, pointer.class, value),
        }
    }

    /// One of the names that pass a test and are not hidden.
    pub fn pick_name(&mut self, test: impl Fn(&Name) -> bool) -> Option<usize> {
        let names = &self.function.names;
        let suitable: Vec<usize> =
            (0..names.len()).filter(|&at| names[at].access != Access::Hidden && test(&names[at])).collect();
        self.pick_recent(&suitable)
    }
}
