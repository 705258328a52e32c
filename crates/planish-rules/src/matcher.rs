//! Generates the matcher: a function for each opcode, which tries its cases in the table's order.
//!
//! A case is a list of tests. Neighbouring cases share the tests that they start with, and those that ask for
//! different opcodes of one value become the arms of one `match`.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Case, Condition, Infix, Literal, Output, Pattern, Relation, Rule, Signature, Table, TypeOf, Word};

/// The Rust for `RULES` and `Emitter::rewrite`, which `planish-opt` includes in `passes/simplify/rules.rs`.
pub fn matcher(table: &Table) -> String {
    let mut code =
        String::from("/// The name and text of each algebraic rule, in the order in which they are tried.\n");
    code += "pub static RULES: &[(&str, &str)] = &[\n";
    let mut by_opcode: BTreeMap<&str, Vec<Compiled>> = BTreeMap::new();
    for rule in &table.rules {
        code += &format!("    ({:?}, {:?}),\n", rule.name, rule.text);
        for case in &rule.cases {
            by_opcode.entry(case.opcode.name).or_default().push(Compiled::new(rule, case));
        }
    }
    code += "];\n\n#[allow(non_snake_case, unused_variables, clippy::all)]\nimpl Emitter<'_> {\n";
    code += "    /// What the first rule that applies makes of the current instruction.\n";
    code += "    #[inline(always)]\n    pub(super) fn rewrite(&mut self, values: &[Value]) -> Option<Value> {\n";
    code += "        match self.inst.op {\n";
    for name in by_opcode.keys() {
        code += &format!("            Op::{name} => self.rewrite_{name}(values),\n");
    }
    code += "            _ => None,\n        }\n    }\n";
    for (name, cases) in &by_opcode {
        code += &function(name, cases);
    }
    code + "}\n"
}

fn function(name: &str, cases: &[Compiled]) -> String {
    let operands: Vec<String> = (0..cases[0].case.operands.len()).map(|position| format!("v{position}")).collect();
    let mut code =
        format!("\n    #[inline(never)]\n    fn rewrite_{name}(&mut self, values: &[Value]) -> Option<Value> {{\n");
    code += &format!("        let &[{}] = values else {{ return None }};\n", operands.join(", "));
    for lookup in cases.iter().flat_map(|case| &case.lookups).collect::<BTreeSet<_>>() {
        code += &format!("        {lookup}\n");
    }
    nest(&mut code, &cases.iter().map(|case| &case.steps[..]).collect::<Vec<_>>(), 2);
    code + "        None\n    }\n"
}

#[derive(PartialEq)]
enum Step {
    /// An arm of a `match` on an expression.
    Arm { subject: String, pattern: String },
    /// The condition of an `if`.
    Test(String),
    /// The last step of every case.
    Return(String),
}

/// Writes the remaining steps of some cases.
fn nest(code: &mut String, cases: &[&[Step]], depth: usize) {
    let indent = "    ".repeat(depth);
    let go_together = |a: &&[Step], b: &&[Step]| match (&a[0], &b[0]) {
        (Step::Arm { subject: a, .. }, Step::Arm { subject: b, .. }) => a == b,
        (a, b) => a == b,
    };
    for run in cases.chunk_by(go_together) {
        let after = |step: &Step| -> Vec<&[Step]> {
            run.iter().filter(|steps| steps[0] == *step).map(|steps| &steps[1..]).collect()
        };
        match &run[0][0] {
            Step::Return(statement) => *code += &format!("{indent}{statement}\n"),
            step @ Step::Test(condition) => {
                *code += &format!("{indent}if {condition} {{\n");
                nest(code, &after(step), depth + 1);
                *code += &format!("{indent}}}\n");
            }
            Step::Arm { subject, .. } => {
                *code += &format!("{indent}match {subject} {{\n");
                for (index, steps) in run.iter().enumerate() {
                    if let Step::Arm { pattern, .. } = &steps[0]
                        && !run[..index].iter().any(|earlier| earlier[0] == steps[0])
                    {
                        *code += &format!("{indent}    {pattern} => {{\n");
                        nest(code, &after(&steps[0]), depth + 2);
                        *code += &format!("{indent}    }}\n");
                    }
                }
                *code += &format!("{indent}    _ => {{}}\n{indent}}}\n");
            }
        }
    }
}

/// A case as Rust. A value is named by its path from the instruction: `v0_1` is the second operand of the first.
struct Compiled<'a> {
    case: &'a Case,
    paths: BTreeMap<&'a str, String>,
    /// Statements that look up the instruction's own operands, once for all cases.
    lookups: Vec<String>,
    steps: Vec<Step>,
}

impl<'a> Compiled<'a> {
    fn new(rule: &Rule, case: &'a Case) -> Compiled<'a> {
        let mut compiled = Compiled { case, paths: BTreeMap::new(), lookups: Vec::new(), steps: Vec::new() };
        if case.rewrites_floats() {
            compiled.test("self.may_rewrite(&self.inst)".to_owned());
        }
        for (position, operand) in case.operands.iter().enumerate() {
            compiled.pattern(operand, &format!("v{position}"));
        }
        for condition in &case.guard {
            compiled.condition(condition);
        }
        // This comes last, because its first answer takes a slice of the function.
        if case.rewrites_floats() {
            compiled.test("!self.feeds_invariant_output()".to_owned());
        }
        let result = compiled.result();
        compiled.steps.push(Step::Return(format!("return Some({result}); // line {}: {}", rule.line, rule.name)));
        compiled
    }

    fn test(&mut self, condition: String) {
        self.steps.push(Step::Test(condition));
    }

    /// Goes on only if an `Option` has a value, and gives the name of that.
    fn unwrap(&mut self, option: String) -> String {
        let name = format!("t{}", self.steps.len());
        self.test(format!("let Some({name}) = {option}"));
        name
    }

    fn look_up(&mut self, path: &str, what: &str, call: &str) -> String {
        if path.contains('_') {
            return format!("{call}({path})");
        }
        self.lookups.push(format!("let {path}_{what} = {call}({path});"));
        format!("{path}_{what}")
    }

    fn pattern(&mut self, pattern: &'a Pattern, path: &str) {
        match pattern {
            Pattern::Any => {}
            Pattern::Same(name) => self.test(format!("{path} == {}", self.path(name))),
            Pattern::Bind(name, inner) => {
                self.pattern(inner, path);
                self.paths.insert(name, path.to_owned());
            }
            Pattern::Constant => {
                let splat = self.look_up(path, "splat", "self.globals.as_splat");
                self.test(format!("let Some({path}_bits) = {splat}"));
            }
            Pattern::Literal(literal) => {
                self.pattern(&Pattern::Constant, path);
                let width = format!("self.width(self.ty({path}))");
                self.test(match literal {
                    Literal::Bits(bits) => format!("{path}_bits == {bits}"),
                    Literal::Ones => format!("{path}_bits == arith::mask({width})"),
                    Literal::Float(number) => format!("arith::decode_float({path}_bits, {width}) == {number:?}"),
                });
            }
            Pattern::Op(opcode, operands) => {
                if opcode.signature == Signature::Splat {
                    self.test(format!("let Some({path}_0) = self.splatted({path})"));
                } else {
                    let subject = self.look_up(path, "definition", "self.definition");
                    let pattern = format!("(Op::{}, [{path}_0, {path}_1, {path}_2])", opcode.name);
                    self.steps.push(Step::Arm { subject, pattern });
                }
                if opcode.is_float_arithmetic() {
                    self.test(format!("self.may_rewrite(&self.out[{path}])"));
                }
                for (position, operand) in operands.iter().enumerate() {
                    self.pattern(operand, &format!("{path}_{position}"));
                }
            }
        }
    }

    fn path(&self, name: &str) -> &str {
        &self.paths[name]
    }

    fn ty(&self, ty: &TypeOf) -> String {
        match ty {
            TypeOf::Instruction => "self.inst.ty".to_owned(),
            TypeOf::Value(name) => format!("self.ty({})", self.path(name)),
        }
    }

    fn condition(&mut self, condition: &Condition) {
        let condition = match condition {
            Condition::SameType(name) => format!("self.ty({}) == self.inst.ty", self.path(name)),
            Condition::Call(guard, arguments) => {
                let arguments: Vec<&str> = arguments.iter().map(|name| self.path(name)).collect();
                format!("self.{guard}({})", arguments.join(", "))
            }
            Condition::Compare(left, relation, right) => {
                let operator = match relation {
                    Relation::Less => "<",
                    Relation::AtMost => "<=",
                    Relation::Equal => "==",
                    Relation::NotEqual => "!=",
                };
                format!("{} {operator} {}", self.word(left), self.word(right))
            }
        };
        self.test(condition);
    }

    fn word(&mut self, word: &Word) -> String {
        match word {
            Word::Number(number) => format!("{number}_u64"),
            Word::Bits(name) => format!("{}_bits", self.path(name)),
            Word::Width(ty) => format!("u64::from(self.width({}))", self.ty(ty)),
            Word::Ones(ty) => format!("arith::mask(self.width({}))", self.ty(ty)),
            Word::Infix(left, infix, right) => {
                let (left, right) = (self.word(left), self.word(right));
                match infix {
                    Infix::Add => self.unwrap(format!("{left}.checked_add({right})")),
                    Infix::Subtract => self.unwrap(format!("{left}.checked_sub({right})")),
                    Infix::Multiply => self.unwrap(format!("{left}.checked_mul({right})")),
                    Infix::And => format!("({left} & {right})"),
                }
            }
            Word::Fold(opcode, operands) => {
                let ty = match &operands[0] {
                    Word::Bits(name) => self.ty(&TypeOf::Value(name.clone())),
                    Word::Ones(ty) => self.ty(ty),
                    _ => unreachable!("`lower` allows no other operand"),
                };
                let (a, b) = (self.word(&operands[0]), self.word(&operands[1]));
                self.unwrap(format!("arith::int_binary(Op::{}, self.width({ty}), {a}, {b})", opcode.name))
            }
            Word::Poison(_) | Word::SignedZeros | Word::Flushes => unreachable!("`lower` allows it only in a contract"),
        }
    }

    fn result(&mut self) -> String {
        let case = self.case;
        match &case.result {
            Output::Value(name) => self.unwrap(format!("self.same_as({})", self.path(name))),
            // Float arithmetic keeps its precision, and so does a select that only has other operands.
            Output::Op(_, opcode, operands)
                if case.rewrites_floats() || (*opcode == case.opcode && opcode.signature == Signature::Select) =>
            {
                let operands = self.outputs(operands);
                self.unwrap(format!("self.rearrange(Op::{}, &[{operands}], &[])", opcode.name))
            }
            output => self.output(output),
        }
    }

    fn outputs(&mut self, outputs: &[Output]) -> String {
        outputs.iter().map(|output| self.output(output)).collect::<Vec<_>>().join(", ")
    }

    fn output(&mut self, output: &Output) -> String {
        let option = match output {
            Output::Value(name) => return self.path(name).to_owned(),
            Output::Constant(ty, word) => format!("self.constant({}, {})", self.ty(ty), self.word(word)),
            Output::Float(ty, number) => {
                format!("self.constant({0}, arith::encode_float({number:?}, self.width({0})))", self.ty(ty))
            }
            Output::Evaluated(name) => format!("self.evaluate(self.inst, &[{}])", self.path(name)),
            Output::Op(ty, opcode, operands) => {
                format!("Some(self.make(Op::{}, {}, &[{}]))", opcode.name, self.ty(ty), self.outputs(operands))
            }
        };
        self.unwrap(option)
    }
}
