//! Selections and switches, in the arrangements that fusion, threading and sharing look for.

use super::generator::{Generator, Role, Variable};
use super::source::{Node, braced};
use super::statements::HASH;
use super::types::{BOOL, INT, Type, UINT, integer};

impl Generator {
    pub fn selection(&mut self) -> Node {
        let condition = self.condition();
        self.selection_on(&condition)
    }

    fn selection_on(&mut self, condition: &str) -> Node {
        let has_else = self.percent(55);
        let [head, tail] =
            [(); 2].map(|()| if has_else && self.percent(35) { self.common_code() } else { [None, None] });
        let mut arm = |side: usize| {
            let own = self.block(if tail[side].is_some() { 5 } else { 20 });
            head[side].iter().chain(&own).chain(&tail[side]).cloned().collect::<Vec<Node>>()
        };
        let (then, otherwise) = (arm(0), has_else.then(|| arm(1)));
        let hint = self.pick(&["", "", "", "", "", "", "[[flatten]] ", "[[dont_flatten]] "]);
        let mut nodes = braced(&format!("{hint}if ({condition})"), then);
        nodes.extend(otherwise.map(|otherwise| Node::Optional(braced("else", otherwise))));
        Node::Optional(nodes)
    }

    /// A statement for each arm: the same one, or stores of different values to one place.
    fn common_code(&mut self) -> [Option<Node>; 2] {
        match self.target() {
            Some((place, ty)) if self.percent(50) => {
                [(); 2].map(|()| Some(Node::statement(format!("{place} = {};", self.value(&ty)))))
            }
            _ => {
                let statement = self.simple_statement();
                [Some(statement.clone()), Some(statement)]
            }
        }
    }

    /// What stands between two constructs that might be fused: often nothing.
    fn gap(&mut self) -> Option<Node> {
        match self.rng.u32(..4) {
            0 => Some(self.simple_statement()),
            1 => Some(self.declaration()),
            _ => None,
        }
    }

    pub fn selections_on_one_condition(&mut self) -> Vec<Node> {
        let (mut condition, mut nodes) = (self.condition(), Vec::new());
        if self.percent(60) {
            let (name, declaration) = self.declare(BOOL, &condition);
            self.scope.remembered.push((Role::Condition, BOOL, name.clone()));
            nodes.push(declaration);
            condition = name;
        }
        for _ in 0..self.rng.u32(2..=3) {
            let negation = self.pick(&["", "", "!"]);
            nodes.push(self.selection_on(&format!("{negation}{condition}")));
            nodes.extend(self.gap());
        }
        nodes
    }

    /// What early returns, `Option` and `Result` compile to.
    pub fn flag_set_then_tested(&mut self) -> Vec<Node> {
        let ty = self.pick(&[BOOL, BOOL, UINT, INT]);
        let flag = self.fresh_name("flag");
        let initial = self.flag_value(&ty);
        let mut nodes = vec![Node::statement(format!("{ty} {flag} = {initial};"))];
        let set = |this: &mut Generator| {
            let mut body = this.block(5);
            body.push(Node::statement(format!("{flag} = {};", this.flag_value(&ty))));
            body
        };
        if self.percent(25) {
            nodes.extend(self.loop_around(|this| {
                let (mut body, condition) = (this.block(0), this.condition());
                body.push(Node::Optional(braced(
                    &format!("if ({condition})"),
                    [set(this), vec![Node::line("break;")]].concat(),
                )));
                body
            }));
        } else {
            let mut chain = braced(&format!("if ({})", self.condition()), set(self));
            if self.percent(40) {
                chain.push(Node::Optional(braced(&format!("else if ({})", self.condition()), set(self))));
            }
            if self.percent(50) {
                chain.push(Node::Optional(braced("else", set(self))));
            }
            nodes.push(Node::Optional(chain));
        }
        self.scope.variables.push(Variable::local(&flag, ty.clone()));
        nodes.extend(self.gap());
        nodes.push(match ty {
            _ if ty != BOOL && self.percent(40) => self.switch_on(&flag, &ty),
            _ => {
                let test = format!("{flag} {} {}", self.pick(&["==", "!="]), self.flag_value(&ty));
                let is_bare = ty == BOOL && self.percent(70);
                self.selection_on(if is_bare { &flag } else { &test })
            }
        });
        nodes
    }

    fn flag_value(&mut self, ty: &Type) -> String {
        match ty {
            _ if self.percent(12) => self.expression(ty, 1),
            _ if *ty == BOOL => self.literal(ty),
            _ => integer(ty, self.rng.u64(..3)),
        }
    }

    /// A variable with no initial value, which is read only where it has been written.
    pub fn late_initialisation(&mut self) -> Vec<Node> {
        let (ty, name, condition) = (self.any_type(), self.fresh_name("v"), self.condition());
        let mut nodes = vec![Node::line(format!("{ty} {name};"))];
        let write = |this: &mut Generator| Node::line(format!("{name} = {};", this.value(&ty)));
        match &ty {
            Type::Array(element, length) if self.percent(70) => {
                let (index, value) = (self.fresh_name("i"), self.expression(element, 0));
                let step = if element.is_integer() { format!(" + {element}({index})") } else { String::new() };
                let head = format!("for (int {index} = 0; {index} < {length}; {index}++)");
                nodes.push(Node::line(format!("{head} {name}[{index}] = {value}{step};")));
                self.function.iterations += self.scope.repeats * length;
            }
            _ if self.percent(50) => {
                nodes.extend(braced(&format!("if ({condition})"), [self.block(10), vec![write(self)]].concat()));
                nodes.extend(braced("else", [vec![write(self)], self.block(10)].concat()));
            }
            _ => {
                let written = self.fresh_name("written");
                nodes.push(Node::line(format!("bool {written} = {condition};")));
                nodes.extend(braced(&format!("if ({written})"), vec![write(self)]));
                nodes.push(self.simple_statement());
                let reader = self.scoped(|this| {
                    this.scope.variables.push(Variable::local(&name, ty.clone()));
                    [this.observe_variables(this.scope.variables.len() - 1, 100), this.block(10)].concat()
                });
                nodes.push(Node::Optional(braced(&format!("if ({written})"), reader)));
                return vec![Node::Optional(nodes)];
            }
        }
        self.scope.variables.push(Variable::local(&name, ty));
        vec![Node::Optional(nodes)]
    }

    /// One switch, or two on the same selector.
    pub fn switches(&mut self) -> Vec<Node> {
        let ty = self.pick(&[UINT, UINT, INT]);
        let selector = match self.recall(Role::Selector, &ty) {
            Some(earlier) if self.percent(50) => earlier,
            _ => {
                let well_spread = format!("(($T({HASH}) + $a) & $T(3))");
                let template =
                    self.pick(&[&well_spread, "($a & $T(3))", "($a & $T(7))", "(($a & $T(7)) - $T(2))", "$a"]);
                self.remember(Role::Selector, &ty, |this| this.expand(template, &ty, 1))
            }
        };
        let mut nodes = vec![self.switch_on(&selector, &ty)];
        if self.percent(35) {
            nodes.extend(self.gap());
            nodes.push(self.switch_on(&selector, &ty));
        }
        nodes
    }

    fn switch_on(&mut self, selector: &str, ty: &Type) -> Node {
        let values = (-1..5).map(|value: i64| format!("case {}:", integer(ty, value as u64)));
        let mut labels: Vec<String> = values.chain(["default:".into(), "default:".into()]).collect();
        self.rng.shuffle(&mut labels);
        labels.truncate(self.rng.usize(1..=5));
        let mut seen = std::collections::HashSet::new();
        labels.retain(|label| seen.insert(label.clone()));

        let mut cases = Vec::new();
        while let Some(mut head) = labels.pop() {
            if self.percent(20) {
                head.extend(labels.pop().map(|label| format!(" {label}")));
            }
            let mut body = self.scoped(|this| {
                this.scope.in_switch = true;
                this.block(20)
            });
            if self.percent(30) {
                body.insert(0, Node::statement(format!("{HASH} ^= {};", self.literal(&UINT))));
            }
            if self.percent(70) {
                body.push(Node::statement("break;"));
            }
            cases.push(Node::Optional(braced(&head, body)));
        }
        Node::Optional(braced(&format!("switch ({selector})"), cases))
    }
}
