//! Blocks, and the statements that hold no other.

use super::generator::{Access, Generator, Variable};
use super::source::Node;
use super::types::{Scalar, Type, UINT};

/// Every function has this `uint`. It is never overwritten, so what is mixed into it stays live.
pub const HASH: &str = "hash";
const NESTING_LIMIT: u32 = 4;

impl Generator {
    /// Up to `count` statements, which may declare variables in the current scope.
    pub fn statements(&mut self, count: u32) -> Vec<Node> {
        let mut nodes = Vec::new();
        for _ in 0..count {
            if self.fuel == 0 {
                break;
            }
            self.fuel -= 1;
            self.function.size += 1;
            nodes.extend(self.statement());
        }
        nodes
    }

    /// The body of a construct, in a scope of its own.
    pub fn block(&mut self, chance_to_jump: u32) -> Vec<Node> {
        self.scoped(|this| {
            this.scope.nesting += 1;
            let (first_own, count) = (this.scope.variables.len(), this.pick(&[0, 1, 1, 1, 2, 2, 3, 4]));
            let mut nodes = this.statements(count);
            nodes.extend(this.observe_variables(first_own, 70));
            if this.percent(60) {
                nodes.push(this.simple_statement());
            }
            if this.percent(chance_to_jump) {
                nodes.extend(this.jump().map(Node::statement));
            }
            nodes
        })
    }

    fn statement(&mut self) -> Vec<Node> {
        let may_nest = self.scope.nesting < NESTING_LIMIT;
        match self.rng.u32(..100) {
            0..14 => vec![self.declaration()],
            14..26 if may_nest => vec![self.selection()],
            26..31 if may_nest => self.selections_on_one_condition(),
            31..35 if may_nest => self.flag_set_then_tested(),
            35..38 if may_nest => self.late_initialisation(),
            38..44 if may_nest => self.switches(),
            44..57 if may_nest => self.a_loop().into_iter().collect(),
            57..65 => self.conditional_jump().into_iter().collect(),
            65..70 => self.partial_writes(),
            70..80 => self.call_statement().into_iter().collect(),
            _ => vec![self.simple_statement()],
        }
    }

    /// A statement that neither declares nor jumps, and so can stand anywhere in this scope.
    pub fn simple_statement(&mut self) -> Node {
        let text = match self.rng.u32(..100) {
            0..65 => self.assignment(),
            65..72 => self.rotation(),
            _ => None,
        };
        Node::statement(text.unwrap_or_else(|| self.expand(&format!("{HASH} = {HASH} * 31u + $a;"), &UINT, 1)))
    }

    pub fn declaration(&mut self) -> Node {
        let ty = self.any_type();
        let value = self.value(&ty);
        self.declare(ty, &value).1
    }

    /// Gives the new variable's name and its declaration.
    pub fn declare(&mut self, ty: Type, value: &str) -> (String, Node) {
        let name = self.fresh_name("v");
        // Never `precise`: glslang 12 can run out of memory while it follows that through structs.
        let node = Node::statement(format!("{ty} {name} = {value};"));
        self.scope.variables.push(Variable::local(&name, ty));
        (name, node)
    }

    /// A place to write, and its type.
    pub fn target(&mut self) -> Option<(String, Type)> {
        // Locals come last in the scope and would otherwise crowd out memory.
        let wants_memory = self.percent(30);
        let memory = wants_memory.then(|| self.variable(Access::Write, |v| v.slice.is_some())).flatten();
        let variable = memory.or_else(|| self.variable(Access::Write, |_| true))?;
        let ty = match self.any_part(variable.unit(), 70) {
            Type::Lanes(scalar, lanes @ 3..) if self.percent(40) => scalar.lanes(lanes - 1),
            ty => ty,
        };
        Some((self.place_in(&variable, &ty, 1), ty))
    }

    pub fn assignment(&mut self) -> Option<String> {
        let (place, ty) = self.target()?;
        let updates = ty.is_integer() && self.percent(55);
        let operator = if updates { self.pick(&["+=", "+=", "^=", "^=", "-=", "*=", "|="]) } else { "=" };
        Some(format!("{place} {operator} {};", self.value(&ty)))
    }

    /// Values that trade places, which in a loop must all change at once.
    fn rotation(&mut self) -> Option<String> {
        let (first, ty) = self.target()?;
        let (second, spare) = (self.place(&ty, Access::Write, 0)?, self.fresh_name("v"));
        Some(format!("{{ {ty} {spare} = {first}; {first} = {second}; {second} = {spare}; }}"))
    }

    /// Several writes into one composite, so that some overwrite others or are never read.
    fn partial_writes(&mut self) -> Vec<Node> {
        let Some(variable) = self.variable(Access::Write, |variable| variable.ty.scalar_count() > 1) else {
            return Vec::new();
        };
        let count = self.rng.u32(2..=4);
        let write = |_| {
            let ty = self.any_part(variable.unit(), 85);
            Node::statement(format!("{} = {};", self.place_in(&variable, &ty, 1), self.expression(&ty, 1)))
        };
        (0..count).map(write).collect()
    }

    pub fn call_statement(&mut self) -> Option<Node> {
        let result = self.rng.choice(&self.finished)?.result.clone();
        let call = self.call(|callee| callee.result == result, 1)?;
        Some(match result {
            Some(ty) if self.percent(80) => self.declare(ty, &call).1,
            _ => Node::statement(format!("{call};")),
        })
    }

    /// Mixes some parts of some variables, from the `first` on, into the hash. The rest may be dead.
    pub fn observe_variables(&mut self, first: usize, chance: u32) -> Vec<Node> {
        let mut nodes = Vec::new();
        for variable in self.scope.variables.split_at(first).1.to_vec() {
            if variable.write.is_none() || variable.read > self.function.reach || !self.percent(chance) {
                continue;
            }
            for _ in 0..self.rng.usize(1..=variable.ty.scalar_count().min(3)) {
                let ty = self.any_part(variable.unit(), 100);
                let place = self.place_in(&variable, &ty, 1);
                let word = match ty {
                    Type::Lanes(Scalar::Float, _) => format!("int({place})"),
                    Type::Lanes(Scalar::Int { width: 64, .. }, _) => format!("{place} ^ ({place} >> 29)"),
                    _ => place,
                };
                nodes.push(Node::statement(format!("{HASH} = {HASH} * 33u + uint({word});")));
            }
        }
        nodes
    }

    fn conditional_jump(&mut self) -> Option<Node> {
        let jump = self.jump()?;
        Some(Node::statement(format!("if ({}) {jump}", self.condition())))
    }

    /// A `break`, `continue` or `return`, if one is allowed here.
    pub fn jump(&mut self) -> Option<String> {
        match self.rng.u32(..10) {
            0..4 if self.scope.in_loop || self.scope.in_switch => Some("break;".into()),
            0..7 if self.scope.in_loop => Some("continue;".into()),
            _ => self.scope.may_return.then(|| self.return_statement()),
        }
    }

    pub fn return_statement(&mut self) -> String {
        match self.function.result.clone() {
            Some(ty) if self.scope.nesting > 0 && self.percent(30) => format!("return {};", self.literal(&ty)),
            Some(ty) if ty.is_integer() && self.percent(80) => format!("return {ty}({HASH}) + {};", self.value(&ty)),
            Some(ty) => format!("return {};", self.value(&ty)),
            None if self.function.name == "main" => format!("{{ result[T] = {HASH}; return; }}"),
            None => match self.place(&UINT, Access::Write, 0) {
                Some(place) => format!("{{ {place} ^= {HASH}; return; }}"),
                None => "return;".into(),
            },
        }
    }
}
