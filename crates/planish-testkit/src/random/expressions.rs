//! Expressions of any type.

use std::collections::HashMap;

use super::generator::{Access, Function, Generator, Passing, Reach, Role};
use super::program::SPEC_CONSTANTS;
use super::statements::HASH;
use super::templates;
use super::types::{BOOL, Scalar, Type, UINT, integer};

/// The most statements that a function may have with its calls inlined.
const SIZE_LIMIT: u32 = 90;
/// The most loop iterations in one call of a function, well under lavapipe's limit.
pub const ITERATION_LIMIT: u32 = 2000;

impl Generator {
    /// An expression that needs no parentheses round it, with about `depth` levels of operations.
    pub fn expression(&mut self, ty: &Type, depth: u32) -> String {
        if self.percent(12)
            && let Some(earlier) = self.recall(Role::Value, ty)
        {
            return earlier;
        }
        if depth == 0 || self.percent(10) {
            return self.leaf(ty, depth);
        }
        self.remember(Role::Value, ty, |this| {
            let special = match this.rng.u32(..100) {
                0..14 => this.call(|callee| callee.result.as_ref() == Some(ty), depth - 1),
                14..20 => this.choice(ty, depth - 1),
                20..25 => this.extraction(ty, depth - 1),
                25..28 => this.side_effect(ty, depth - 1),
                28..32 => this.guarded_load(ty, depth - 1),
                32..60 if ty.scalar_count() > 1 => Some(this.construction(ty, depth - 1)),
                _ => None,
            };
            special.or_else(|| this.operation(ty, depth - 1)).unwrap_or_else(|| this.leaf(ty, depth))
        })
    }

    /// An expression of the usual size for a statement.
    pub fn value(&mut self, ty: &Type) -> String {
        let depth = self.pick(&[0, 1, 1, 1, 2, 2]);
        self.expression(ty, depth)
    }

    /// A `bool` to branch on, which is often a recent one again, or its opposite.
    pub fn condition(&mut self) -> String {
        match self.recall(Role::Condition, &BOOL) {
            Some(earlier) if self.percent(40) => format!("{}{earlier}", self.pick(&["", "", "!"])),
            // Arbitrary tests mostly go one way, and code that never runs shows nothing.
            _ if self.percent(40) => {
                let template = format!("((({HASH} + $a) & $p) {} $0)", self.pick(&["==", "!="]));
                self.remember(Role::Condition, &BOOL, |this| this.expand(&template, &UINT, 0))
            }
            _ => {
                let depth = self.pick(&[1, 1, 1, 2]);
                self.remember(Role::Condition, &BOOL, |this| this.expression(&BOOL, depth))
            }
        }
    }

    fn leaf(&mut self, ty: &Type, depth: u32) -> String {
        if self.percent(88)
            && let Some(place) = self.place(ty, Access::Read, depth)
        {
            return place;
        }
        match ty {
            _ if ty.scalar_count() > 1 && self.percent(70) => self.construction(ty, 0),
            Type::Lanes(Scalar::Float, 1) if self.percent(50) => self.expand("$T($i & 255)", ty, 0),
            Type::Lanes(Scalar::Bool, 1) if self.percent(70) => self.expand("(($a & $d) == $0)", &UINT, 0),
            Type::Lanes(Scalar::Int { .. }, 1) if self.percent(40) => format!("{ty}({})", self.leaf(&UINT, 0)),
            _ => self.literal(ty),
        }
    }

    pub fn literal(&mut self, ty: &Type) -> String {
        match *ty {
            Type::Lanes(Scalar::Bool, 1) => self.rng.bool().to_string(),
            Type::Lanes(Scalar::Float, 1) => {
                format!("({:.1})", self.pick(&[0.0, 1.0, -1.0, 2.0, 3.0, -7.0, 255.0, 1024.0]))
            }
            Type::Lanes(Scalar::Int { width, .. }, 1) => {
                let (sign, power) = (1u64 << (width - 1), 1u64 << self.rng.u32(..width));
                let bits = match self.rng.u32(..10) {
                    0..4 => self.rng.u64(..9),
                    4..7 => self.pick(&[0, 1, !0, !1, sign, sign - 1, sign + 1]),
                    7..9 => self.pick(&[power, power - 1, !(power - 1)]),
                    _ => self.rng.u64(..),
                };
                integer(ty, bits)
            }
            Type::Lanes(scalar, _) if self.percent(50) => format!("{ty}({})", self.literal(&scalar.lanes(1))),
            _ => format!("{ty}({})", ty.parts().iter().map(|part| self.literal(part)).collect::<Vec<_>>().join(", ")),
        }
    }

    fn construction(&mut self, ty: &Type, depth: u32) -> String {
        let parts = match *ty {
            Type::Lanes(scalar, _) if self.percent(15) => vec![scalar.lanes(1)],
            Type::Lanes(scalar, lanes @ 3..) if self.percent(40) => vec![scalar.lanes(2), scalar.lanes(lanes - 2)],
            _ => ty.parts(),
        };
        let depth = if parts.len() > 3 { 0 } else { depth };
        format!("{ty}({})", parts.iter().map(|part| self.expression(part, depth)).collect::<Vec<_>>().join(", "))
    }

    fn choice(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let condition = self.expand("$q", ty, depth);
        // Mesa 26 crashes on an `OpSpecConstantOp` that selects between composites.
        let may_crash = !ty.parts().is_empty() && SPEC_CONSTANTS.iter().any(|(name, _)| condition.contains(name));
        (!may_crash).then(|| self.expand(&format!("({condition} ? $a : $b)"), ty, depth))
    }

    /// A part of a composite value, whose other parts are then dead.
    fn extraction(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let whole = self.type_where(|whole| whole != ty && whole.contains(ty))?;
        Some(format!("({}){}", self.expression(&whole, depth + 1), self.path(&whole, ty, depth)))
    }

    fn side_effect(&mut self, ty: &Type, depth: u32) -> Option<String> {
        if self.scope.no_side_effects {
            return None;
        }
        self.unrepeatable += 1;
        if *ty == UINT
            && self.percent(50)
            && let Some(memory) = self.variable(Access::Write, |v| v.slice.is_some() && v.unit() == UINT)
        {
            let (atomic, place) = (self.pick(&["Add", "Xor", "Max", "Exchange"]), self.place_in(&memory, ty, depth));
            return Some(format!("atomic{atomic}({place}, {})", self.expression(ty, depth)));
        }
        let place = self.place(ty, Access::Write, depth)?;
        Some(match ty.is_integer() && self.percent(60) {
            true => format!("({place}{})", self.pick(&["++", "--"])),
            false => format!("({place} = {})", self.expression(ty, depth)),
        })
    }

    /// A load that is in bounds only because of the test before it.
    fn guarded_load(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let element = if *ty == BOOL { &UINT } else { ty };
        let array = self.variable(Access::Read, |v| matches!(&v.ty, Type::Array(its, _) if **its == *element))?;
        let index = self.variable(Access::Read, |v| v.ty == UINT && v.write.is_some())?.name;
        let load = format!("{}[{}{index}]", array.name, array.slice.unwrap_or_default());
        let length = array.ty.parts().len();
        let template = match *ty == BOOL {
            true if self.percent(50) => format!("({index} < {length}u && {load} > $a)"),
            true => format!("({index} >= {length}u || ({load} & $d) == $0)"),
            false => format!("({index} < {length}u ? {load} : $a)"),
        };
        Some(self.expand(&template, element, depth))
    }

    /// A call of an earlier function that `suits`, if there is one that the limits allow here.
    pub fn call(&mut self, suits: impl Fn(&Function) -> bool, depth: u32) -> Option<String> {
        let (caller, scope) = (&self.function, &self.scope);
        let writes_argument = |(passing, _): &(Passing, Type)| matches!(passing, Passing::Out | Passing::InOut);
        let is_allowed = |callee: &&Function| {
            let has_side_effect = callee.reach == Reach::WritesAnything || callee.params.iter().any(writes_argument);
            callee.reach <= caller.reach
                && caller.size + callee.size <= SIZE_LIMIT
                && caller.iterations + scope.repeats * callee.iterations <= ITERATION_LIMIT
                && !(has_side_effect && scope.no_side_effects)
                && !(callee.uses_subgroups && scope.in_switch)
        };
        let callees: Vec<&Function> = self.finished.iter().filter(is_allowed).filter(|callee| suits(callee)).collect();
        let callee = self.rng.choice(callees)?.clone();
        self.unrepeatable += 1;
        self.function.size += callee.size;
        self.function.iterations += self.scope.repeats * callee.iterations;
        self.function.uses_subgroups |= callee.uses_subgroups;
        let arguments = callee.params.iter().map(|param| match &param.1 {
            ty if writes_argument(param) => self.place(ty, Access::Write, depth),
            ty if self.percent(25) => Some(self.literal(ty)),
            ty => Some(self.expression(ty, depth)),
        });
        Some(format!("{}({})", callee.name, arguments.collect::<Option<Vec<_>>>()?.join(", ")))
    }

    fn operation(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let has_floats = self.palette.contains(&Scalar::Float.lanes(1));
        // Which invocations are together in a switch is up to the implementation.
        let may_use_subgroups = self.subgroups && !self.scope.in_switch;
        let (table, operand) = match (ty, self.rng.u32(..100)) {
            (&Type::Lanes(Scalar::Int { width, signed }, lanes), roll) => {
                let table = match roll {
                    0..22 => templates::INTEGER_IDENTITIES,
                    22..32 if lanes == 1 => templates::INTEGER_SCALAR,
                    32..38 if signed => templates::SIGNED,
                    32..38 => templates::UNSIGNED,
                    38..42 if width == 32 => templates::INTEGER_32,
                    42..52 if has_floats => templates::INTEGER_FROM_FLOAT,
                    52..64 if may_use_subgroups && width == 32 && lanes == 1 => {
                        self.function.uses_subgroups = true;
                        self.unrepeatable += 1;
                        templates::INTEGER_SUBGROUP
                    }
                    _ => templates::INTEGER,
                };
                (table, ty.clone())
            }
            (Type::Lanes(Scalar::Float, _), _) => (templates::FLOAT, ty.clone()),
            (Type::Lanes(Scalar::Bool, 1), 0..25) => (templates::LOGIC, BOOL),
            (Type::Lanes(Scalar::Bool, 1), 25..40) if has_floats => (templates::FLOAT_TESTS, Scalar::Float.lanes(1)),
            (Type::Lanes(Scalar::Bool, 1), 40..45) => {
                (templates::VECTOR_TESTS, self.any_integer().lanes(self.rng.u32(2..=4)))
            }
            (Type::Lanes(Scalar::Bool, 1), _) => (templates::INTEGER_TESTS, self.any_integer().lanes(1)),
            (&Type::Lanes(Scalar::Bool, lanes), _) => (templates::LANE_TESTS, self.any_integer().lanes(lanes)),
            (Type::Mat2, _) => (templates::MATRIX, Type::Mat2),
            (Type::Array(..) | Type::Struct(_), _) => return None,
        };
        let template = self.pick(table);
        Some(self.expand(template, &operand, depth))
    }

    /// Fills in the placeholders that [`templates`] lists.
    pub fn expand(&mut self, template: &str, operand: &Type, depth: u32) -> String {
        let repeats_operand = ["$a", "$b", "$c", "$q", "$v"].iter().any(|name| template.matches(name).count() > 1);
        let outer = self.scope.no_side_effects;
        self.scope.no_side_effects |= repeats_operand;
        let mask = (1 << self.rng.u32(2..=6)) - 1;
        let mut filled: HashMap<char, String> = HashMap::new();
        let mut text = String::new();
        let mut characters = template.chars();
        while let Some(character) = characters.next() {
            let Some(name) = (character == '$').then(|| characters.next()).flatten() else {
                text.push(character);
                continue;
            };
            if !filled.contains_key(&name) {
                let mut filling = self.placeholder(name, operand, mask, depth);
                // With few variables in scope, `x < x` would otherwise be common.
                if filled.values().any(|other| *other == filling) {
                    filling = self.placeholder(name, operand, mask, depth);
                }
                filled.insert(name, filling);
            }
            text += &filled[&name];
        }
        self.scope.no_side_effects = outer;
        text
    }

    fn placeholder(&mut self, name: char, operand: &Type, mask: u64, depth: u32) -> String {
        let (width, lanes) = match *operand {
            Type::Lanes(Scalar::Int { width, .. }, lanes) => (u64::from(width), lanes),
            Type::Lanes(_, lanes) => (32, lanes),
            _ => (32, 1),
        };
        match name {
            'a' | 'b' | 'c' => self.expression(operand, depth),
            'k' | 'l' => self.literal(operand),
            '0' => integer(operand, 0),
            '1' => integer(operand, 1),
            'w' => integer(operand, width - 1),
            's' | 't' => integer(operand, self.pick(&[0, 1, 1, 2, 3, 4, 5, width / 2, width - 2, width - 1])),
            'm' => integer(operand, mask),
            'p' => integer(operand, mask + 1),
            'n' => integer(operand, self.rng.u64(mask - 1..=mask + 1)),
            'd' => integer(operand, self.rng.u64(1..=12)),
            'q' => match self.recall(Role::Condition, &BOOL) {
                Some(earlier) if self.percent(40) => earlier,
                _ => self.expression(&BOOL, depth),
            },
            'v' => self.expression(&Scalar::Bool.lanes(lanes), depth),
            'x' => {
                let ty = self.any_integer().lanes(lanes);
                self.expression(&ty, depth)
            }
            'i' => self.expression(&Scalar::INT.lanes(lanes), depth),
            'f' => {
                let template = self.pick(templates::WIDE_FLOAT);
                self.expand(template, &Scalar::Float.lanes(lanes), depth)
            }
            'T' => operand.to_string(),
            'I' => Scalar::INT.lanes(lanes).to_string(),
            _ => panic!("a template has the unknown placeholder ${name}"),
        }
    }
}
