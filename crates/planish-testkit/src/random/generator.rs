//! The generator's state, and its choices of types, variables and indices.

use fastrand::Rng;

use super::types::{BOOL, INT, Scalar, Type, UINT};

/// How much of the world a function touches. Mixing these gives effect inference something to find.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    Locals,
    ReadsInputs,
    ReadsAnything,
    WritesAnything,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    /// The reach that a function needs to read it, and to write it if it can be written.
    pub read: Reach,
    pub write: Option<Reach>,
    /// For a part of a longer array, which is never used whole: the text that goes before each index.
    pub slice: Option<String>,
    /// For a loop's counter: a number that it is below, and it is not negative.
    pub below: Option<u32>,
}

impl Variable {
    pub fn local(name: &str, ty: Type) -> Variable {
        Variable { write: Some(Reach::Locals), ..Variable::constant(name, ty) }
    }

    pub fn constant(name: &str, ty: Type) -> Variable {
        Variable { name: name.into(), ty, read: Reach::Locals, write: None, slice: None, below: None }
    }

    pub fn input(name: &str, ty: Type) -> Variable {
        Variable { read: Reach::ReadsInputs, ..Variable::constant(name, ty) }
    }

    pub fn global(name: &str, ty: Type) -> Variable {
        Variable { read: Reach::ReadsAnything, write: Some(Reach::WritesAnything), ..Variable::constant(name, ty) }
    }

    /// The largest type that can be read or written at once.
    pub fn unit(&self) -> Type {
        if self.slice.is_some() { self.ty.parts().swap_remove(0) } else { self.ty.clone() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    /// glslang passes this by value, and the other three through a pointer.
    Const,
    In,
    Out,
    InOut,
}

/// A function's signature, and what is known of the part of its body that has been generated.
#[derive(Clone, Default)]
pub struct Function {
    pub name: String,
    pub params: Vec<(Passing, Type)>,
    pub result: Option<Type>,
    pub reach: Reach,
    pub uses_subgroups: bool,
    /// Its statements, with every call inlined. This bounds the driver's time to compile it.
    pub size: u32,
    /// The most loop iterations in one call. Lavapipe ends all loops after 65,535.
    pub iterations: u32,
}

/// Why an expression was kept for use again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Value,
    Condition,
    Selector,
}

/// Where in a function the generator is. A nested block works on a copy.
#[derive(Clone, Default)]
pub struct Scope {
    pub variables: Vec<Variable>,
    /// Expressions with no call or side effect, whose repeats give value numbering and fusion their work.
    pub remembered: Vec<(Role, Type, String)>,
    pub nesting: u32,
    /// How many times the code here may run in one call.
    pub repeats: u32,
    pub in_loop: bool,
    pub in_switch: bool,
    pub may_return: bool,
    /// Set for an operand that is written twice and must have one value, as in a guarded division.
    pub no_side_effects: bool,
}

pub struct Generator {
    pub rng: Rng,
    /// The types that this shader uses. They are few, so that values of one type often meet.
    pub palette: Vec<Type>,
    pub subgroups: bool,
    pub finished: Vec<Function>,
    pub function: Function,
    pub scope: Scope,
    /// How many more statements the current function may have.
    pub fuel: u32,
    /// Counts the calls and side effects so far, to tell whether an expression holds one.
    pub unrepeatable: u32,
    names: u32,
}

impl Generator {
    pub fn new(rng: Rng) -> Generator {
        Generator {
            rng,
            palette: vec![UINT, UINT, UINT, INT, INT, BOOL],
            subgroups: false,
            finished: Vec::new(),
            function: Function::default(),
            scope: Scope::default(),
            fuel: 0,
            unrepeatable: 0,
            names: 0,
        }
    }

    pub fn percent(&mut self, chance: u32) -> bool {
        self.rng.u32(..100) < chance
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    /// No two things have one name, so deleting a declaration never uncovers another.
    pub fn fresh_name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn scoped<T>(&mut self, generate: impl FnOnce(&mut Generator) -> T) -> T {
        let outer = self.scope.clone();
        let result = generate(self);
        self.scope = outer;
        result
    }

    pub fn any_type(&mut self) -> Type {
        self.type_where(|_| true).unwrap_or(UINT)
    }

    pub fn type_where(&mut self, suits: impl Fn(&Type) -> bool) -> Option<Type> {
        self.rng.choice(self.palette.iter().filter(|ty| suits(ty)).cloned().collect::<Vec<_>>())
    }

    /// One of the palette's integer scalars.
    pub fn any_integer(&mut self) -> Scalar {
        match self.type_where(Type::is_integer) {
            Some(Type::Lanes(scalar, _)) => scalar,
            _ => Scalar::UINT,
        }
    }

    /// `ty`, or a part of it at any depth.
    pub fn any_part(&mut self, mut ty: Type, chance_to_descend: u32) -> Type {
        while self.percent(chance_to_descend)
            && let Some(part) = self.rng.choice(ty.parts())
        {
            ty = part;
        }
        ty
    }

    /// A variable that this function may access. Recent ones are likelier, so that values form chains.
    pub fn variable(&mut self, access: Access, suits: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let needs = |variable: &Variable| if access == Access::Read { Some(variable.read) } else { variable.write };
        let allowed = |variable: &&Variable| needs(variable).is_some_and(|reach| reach <= self.function.reach);
        let candidates: Vec<&Variable> = self.scope.variables.iter().filter(allowed).filter(|v| suits(v)).collect();
        let last = candidates.len().checked_sub(1)?;
        Some(candidates[self.rng.usize(..=last).max(self.rng.usize(..=last))].clone())
    }

    /// A variable, or a part of one, that has type `ty`.
    pub fn place(&mut self, ty: &Type, access: Access, depth: u32) -> Option<String> {
        let variable = self.variable(access, |variable| variable.unit().contains(ty))?;
        Some(self.place_in(&variable, ty, depth))
    }

    pub fn place_in(&mut self, variable: &Variable, ty: &Type, depth: u32) -> String {
        let unit = match &variable.slice {
            Some(start) => format!("{}[{start}{}]", variable.name, self.index(variable.ty.parts().len() as u32, depth)),
            None => variable.name.clone(),
        };
        unit + &self.path(&variable.unit(), ty, depth)
    }

    /// The indices, members and swizzle that lead from a `whole` to a `wanted` that it contains.
    pub fn path(&mut self, whole: &Type, wanted: &Type, depth: u32) -> String {
        let parts = whole.parts();
        match (whole, wanted) {
            _ if whole == wanted && (parts.is_empty() || !matches!(whole, Type::Lanes(..)) || self.percent(70)) => {
                String::new()
            }
            (Type::Lanes(_, lanes), Type::Lanes(_, count)) if *count > 1 || self.percent(80) => {
                let mut letters: Vec<char> = "xyzw".chars().take(*lanes as usize).collect();
                self.rng.shuffle(&mut letters);
                format!(".{}", String::from_iter(&letters[..*count as usize]))
            }
            (Type::Struct(_), _) => {
                let member = self.pick(&(0..parts.len()).filter(|&at| parts[at].contains(wanted)).collect::<Vec<_>>());
                format!(".m{member}{}", self.path(&parts[member], wanted, depth))
            }
            _ => format!("[{}]{}", self.index(parts.len() as u32, depth), self.path(&parts[0], wanted, depth)),
        }
    }

    /// A `uint` below `length`.
    pub fn index(&mut self, length: u32, depth: u32) -> String {
        if self.percent(60)
            && let Some(counter) = self.variable(Access::Read, |v| v.below.is_some_and(|below| below <= length))
        {
            return match self.percent(80) {
                true => format!("uint({})", counter.name),
                false => format!("({}u - uint({}))", length - 1, counter.name),
            };
        }
        if depth == 0 || self.percent(65) {
            // Low indices are likelier, so that accesses often meet.
            return format!("{}u", self.rng.u32(..length).min(self.rng.u32(..length)));
        }
        let value = self.expression(&UINT, depth - 1);
        match self.rng.u32(..4) {
            0 => format!("min({value}, {}u)", length - 1),
            1 => format!("({value} % {length}u)"),
            _ => format!("({value} & {}u)", length - 1),
        }
    }

    pub fn recall(&mut self, role: Role, ty: &Type) -> Option<String> {
        let matching =
            self.scope.remembered.iter().rev().filter(|(its_role, its_type, _)| *its_role == role && its_type == ty);
        let recent = if role == Role::Value { 8 } else { 2 };
        self.rng.choice(matching.take(recent).map(|(.., text)| text.clone()).collect::<Vec<_>>())
    }

    /// Generates an expression, and keeps it for [`recall`](Self::recall) if it can be repeated.
    pub fn remember(&mut self, role: Role, ty: &Type, generate: impl FnOnce(&mut Generator) -> String) -> String {
        const LONGEST: usize = 160;
        let before = self.unrepeatable;
        let text = generate(self);
        if self.unrepeatable == before && text.len() <= LONGEST {
            self.scope.remembered.push((role, ty.clone(), text.clone()));
        }
        text
    }
}
