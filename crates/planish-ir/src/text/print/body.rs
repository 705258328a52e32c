//! Prints a function, with braces in place of its markers and parameters.

use planish_spec::grammar::{Kind, Operand};

use super::names::Namer;
use super::operands::spell;
use super::{Printer, prefixed, summary};
use crate::text::operand_signature;
use crate::text::scalars::NumberType;
use crate::verify::{control_signature, value_type};
use crate::{Code, DebugRecord, Function, Op, Role, Subject, Summary, Type, Value, View};

/// Deeper code is not indented further, which keeps the text linear in size.
const MAX_INDENT: usize = 32;

pub(super) fn print(printer: &Printer, function: &Function, effects: Option<&Summary>) -> String {
    let mut body = BodyPrinter::new(printer, &function.body);
    let (inst, name) = (&printer.globals[function.id], printer.names.get(function.id));
    let params: Vec<String> = function.params().map(|param| body.param(param)).collect();
    let mut header = format!("fn {name}({})", params.join(", "));
    if printer.names.get(inst.ty.0) != "void" {
        header.extend([" -> ", printer.names.get(inst.ty.0)]);
    }
    header += &control(operand_signature(Op::Function, 0), &[function.control]);
    header += &prefixed(" ", &printer.notes(inst, name));
    header += &prefixed(" ", effects.map(summary).as_slice());
    if params.len() == function.body.len() {
        return header + "\n";
    }
    body.open(&header);
    Value::local(params.len()).until(function.body.end()).for_each(|at| body.instruction(at));
    body.close("");
    body.text
}

/// A control mask, unless it is empty.
fn control(signature: &[Operand], literals: &[u32]) -> String {
    if literals == [0] { String::new() } else { spell(signature, &[], literals) }
}

struct BodyPrinter<'a> {
    printer: &'a Printer<'a>,
    body: &'a Code,
    /// For an opener, its `End`. For a divider, an `End` or a jump, the innermost construct around it.
    partners: Vec<Value>,
    /// The identifier of each value, and the label of each construct that needs one.
    names: Vec<String>,
    depth: usize,
    text: String,
}

impl<'a> BodyPrinter<'a> {
    fn new(printer: &'a Printer, body: &'a Code) -> BodyPrinter<'a> {
        let mut partners = vec![Value::NONE; body.len()];
        let mut is_referred_to = vec![false; body.len()];
        let mut open = Vec::new();
        for at in body.iter() {
            let (role, innermost) = (body.role(at), open.last().copied().unwrap_or(Value::NONE));
            match role {
                Role::Opener => open.push(at),
                Role::Divider | Role::End | Role::Jump => partners[at.index()] = innermost,
                _ => {}
            }
            if let Some(opener) = open.pop_if(|_| role == Role::End) {
                partners[opener.index()] = at;
            }
            for operand in body.values(at).iter().filter(|&&operand| operand.is_local() && operand != innermost) {
                if let Some(flag) = is_referred_to.get_mut(operand.index()) {
                    *flag = true;
                }
            }
        }
        let mut this = BodyPrinter {
            printer,
            body,
            partners,
            names: vec![String::new(); body.len()],
            depth: 0,
            text: String::new(),
        };
        this.name_values(&is_referred_to);
        this
    }

    /// Names values in the order in which they are printed: a construct's results come before its contents.
    fn name_values(&mut self, is_referred_to: &[bool]) {
        let (body, globals) = (self.body, self.printer.globals);
        let (mut namer, mut labels) = (Namer::default(), 0);
        for at in body.iter() {
            let mut defined: Vec<Value> = Vec::new();
            if body.role(at) == Role::Opener {
                defined.extend(self.results(at));
                if is_referred_to[at.index()] {
                    labels += 1;
                    self.names[at.index()] = format!("^{labels}");
                }
            } else if self.names[at.index()].is_empty() {
                let has_value = body[at].ty != Type::NONE && self.printer.names.get(body[at].ty.0) != "void";
                if has_value || is_referred_to[at.index()] {
                    defined.push(at);
                }
            }
            for value in defined {
                self.names[value.index()] = format!("%{}", namer.identifier(&globals.notes, &body[value]));
            }
        }
    }

    fn results(&self, opener: Value) -> impl Iterator<Item = Value> + use<'a> {
        let body = self.body;
        self.partners[opener.index()].some().into_iter().flat_map(move |end| body.params(end))
    }

    fn name(&self, value: Value) -> &str {
        if value.is_local() {
            self.names.get(value.index()).map_or("%?", String::as_str)
        } else {
            self.printer.names.get(value)
        }
    }

    fn names(&self, values: &[Value]) -> Vec<&str> {
        values.iter().map(|&value| self.name(value)).collect()
    }

    fn notes(&self, at: Value) -> String {
        let name = Some(self.name(at)).filter(|name| name.starts_with('%')).unwrap_or_default();
        prefixed(" ", &self.printer.notes(&self.body[at], name))
    }

    fn param(&self, at: Value) -> String {
        self.printer.typed(self.name(at), self.body[at].ty) + &self.notes(at)
    }

    fn record(&mut self, record: &DebugRecord) {
        let printer = self.printer;
        let (op, operands, _) = printer.globals.notes.get(record.about);
        let subject = match record.subject {
            Subject::Value(value) => self.name(value).to_owned(),
            Subject::Lost(ty) => format!("undef<{}>", printer.names.get(ty.0)),
        };
        let mut operands = printer.global_ids(operands);
        operands.insert(operands.len().min(1), &subject);
        let scope = record.scope.some().and_then(|scope| printer.note(scope, ""));
        self.line(&(printer.operation(op, &operands, &[]) + &prefixed(" ", scope.as_slice())));
    }

    fn instruction(&mut self, at: Value) {
        self.body.debug_records_before(at).iter().for_each(|record| self.record(record));
        let (body, op) = (self.body, self.body[at].op);
        let (values, literals, notes) = (body.values(at), body.literals(at), self.notes(at));
        match body.role(at) {
            Role::Opener => self.open(&(self.opener(at) + &notes)),
            Role::Divider => {
                let is_first = at.index() == 0 || body[at.previous()].op == Op::Switch;
                if op == Op::Else {
                    self.depth = self.depth.saturating_sub(1);
                    return self.open(&format!("}} else{notes}"));
                } else if !is_first {
                    self.close("");
                }
                self.open(&format!("Case{}{}{notes}", self.selectors(at), self.initial_values(at)));
            }
            Role::End => {
                if self.partners[at.index()].some().is_some_and(|opener| body[opener].op == Op::Switch) {
                    self.close("");
                }
                self.close(&notes);
            }
            Role::Param if matches!(body[at.previous()].op, Op::Param | Op::Loop | Op::Case | Op::End) => {}
            Role::Jump if !values.is_empty() => {
                let mut line = op.to_string();
                if values[0] != self.partners[at.index()] {
                    line.extend([" ", self.name(values[0])]);
                }
                self.line(&(line + &parenthesised(&self.names(&values[1..])) + &notes));
            }
            _ => {
                let operation = self.printer.operation(op, &self.names(values), literals) + &notes;
                match self.name(at) {
                    "" => self.line(&operation),
                    name => self.line(&format!("{} = {operation}", self.printer.typed(name, body[at].ty))),
                }
            }
        }
    }

    fn opener(&self, at: Value) -> String {
        let op = self.body[at].op;
        let results: Vec<String> = self.results(at).map(|result| self.param(result)).collect();
        let mut line = if results.is_empty() { op.to_string() } else { format!("{} = {op}", results.join(", ")) };
        if !self.name(at).is_empty() {
            line.extend([" ", self.name(at)]);
        }
        line += &match op {
            Op::Loop => self.initial_values(at),
            _ => spell(&[Operand::Many(Kind::Id)], &self.names(self.body.values(at)), &[]),
        };
        line + &control(control_signature(op), self.body.literals(at))
    }

    /// The parameters of a `Loop` or `Case`, each with its value on entry.
    fn initial_values(&self, marker: Value) -> String {
        let (params, values): (Vec<Value>, _) = (self.body.params(marker).collect(), self.body.values(marker));
        let pair = |index: usize| {
            let param = params.get(index).map_or("%?".into(), |&param| self.param(param));
            format!("{param} = {}", values.get(index).map_or("%?", |&value| self.name(value)))
        };
        parenthesised(&(0..params.len().max(values.len())).map(pair).collect::<Vec<String>>())
    }

    fn selectors(&self, case: Value) -> String {
        let (globals, literals) = (self.printer.globals, self.body.literals(case));
        let selector = self.partners[case.index()].some().and_then(|switch| self.body.values(switch).first());
        let ty = selector
            .and_then(|&selector| value_type(View::new(globals, self.body), selector).ok())
            .unwrap_or(Type::NONE);
        let words = globals.int_width(ty).map_or(1, |width| width.div_ceil(32) as usize);
        let number = |words: &[u32]| {
            let digits = NumberType::of(globals.shape(ty)).and_then(|number| number.digits(words));
            digits.unwrap_or_else(|| format!("{:#x}", words[0]))
        };
        let default = (literals.first() == Some(&1)).then(|| "default".to_owned());
        let values = literals.get(1..).unwrap_or_default().chunks(words).map(number);
        prefixed(" ", &default.into_iter().chain(values).collect::<Vec<String>>())
    }

    fn line(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n("    ", self.depth.min(MAX_INDENT)).chain([line, "\n"]));
    }

    fn open(&mut self, line: &str) {
        self.line(&format!("{line} {{"));
        self.depth += 1;
    }

    fn close(&mut self, notes: &str) {
        self.depth = self.depth.saturating_sub(1);
        self.line(&format!("}}{notes}"));
    }
}

fn parenthesised<T: std::borrow::Borrow<str>>(items: &[T]) -> String {
    if items.is_empty() { String::new() } else { format!(" ({})", items.join(", ")) }
}
