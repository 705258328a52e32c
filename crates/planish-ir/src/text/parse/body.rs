//! Parses a function, turning braces into markers and parameters. The verifier judges the result.

use planish_spec::grammar::Operand;

use super::{Names, Operands, Parser, Result};
use crate::text::lexer::{Token, error_at};
use crate::text::operand_signature;
use crate::text::scalars::{NumberType, parse_word};
use crate::verify::control_signature;
use crate::{Code, DebugRecord, Function, Inst, Op, ParamUse, Role, Site, Subject, Type, Value};

/// `%name: type [notes]`
struct Binding<'a> {
    name: &'a str,
    offset: usize,
    inst: Inst,
}

/// What an open brace belongs to.
struct Open<'a> {
    /// An opener, `Else` or `Case`.
    marker: Op,
    construct: Value,
    /// They are written before the construct and stored after it.
    results: Vec<Binding<'a>>,
}

impl<'a> Parser<'a> {
    /// What follows `fn`.
    pub(super) fn function(&mut self) -> Result<()> {
        let offset = self.offset();
        let Token::Global(name) = self.peek() else { return Err(self.expected("the function's name")) };
        self.advance();
        let params = self.optional_list(Parser::binding)?;
        let ty = if self.eat(Token::Mark("->")) { self.ty()? } else { self.void_type() };
        let control = self.control(operand_signature(Op::Function, 0))?[0];
        let (inst, summary) = self.annotate(Inst::new(Op::Function, ty), Some(Token::Global(name)))?;
        let index = Operands { values: Vec::new(), literals: vec![self.functions.len() as u32] };
        let id = self.declare(name, offset, inst, &index)?;
        if let Some(mut summary) = summary {
            if summary.params.is_empty() {
                summary.params.resize(params.len(), ParamUse::empty());
            } else if summary.params.len() != params.len() {
                return Err(error_at(self.text, offset, "its summary has the wrong number of parameters"));
            }
            self.summaries.push((id, summary));
        }

        let mut parser = BodyParser { parser: self, body: Code::default(), open: Vec::new(), labels: Names::default() };
        parser.define_all(params);
        if parser.parser.eat(Token::Mark("{")) {
            parser.statements()?;
        }
        let body = parser.body;
        self.functions.push(Function { id, control, body });
        self.locals.clear();
        Ok(())
    }

    fn binding(&mut self) -> Result<Binding<'a>> {
        let offset = self.offset();
        let Token::Local(name) = self.peek() else { return Err(self.expected("a name such as `%x`")) };
        self.advance();
        self.expect(":")?;
        let inst = Inst::new(Op::Param, self.ty()?);
        Ok(Binding { name, offset, inst: self.annotate(inst, Some(Token::Local(name)))?.0 })
    }

    /// A control mask with its parameters. One that is left out is empty.
    fn control(&mut self, signature: &[Operand]) -> Result<Vec<u32>> {
        if matches!(self.peek(), Token::Word(_)) { Ok(self.operands(signature)?.literals) } else { Ok(vec![0]) }
    }

    /// `(%name: type = value, ..)`, or nothing.
    fn initial_values(&mut self) -> Result<(Vec<Binding<'a>>, Vec<Value>)> {
        let pairs = self.optional_list(|parser| {
            let binding = parser.binding()?;
            parser.expect("=")?;
            Ok((binding, parser.value()?))
        })?;
        Ok(pairs.into_iter().unzip())
    }
}

struct BodyParser<'p, 'a> {
    parser: &'p mut Parser<'a>,
    body: Code,
    open: Vec<Open<'a>>,
    labels: Names<'a>,
}

impl<'a> BodyParser<'_, 'a> {
    /// Everything up to and including the function's closing brace.
    fn statements(&mut self) -> Result<()> {
        let params = self.body.len();
        loop {
            self.parser.skip_breaks();
            let offset = self.parser.offset();
            if !self.parser.eat(Token::Mark("}")) {
                self.statement()?;
            } else if let Some(open) = self.open.pop() {
                self.close(open, offset)?;
            } else if self.body.len() == params {
                return Err(error_at(self.parser.text, offset, "the body does not end in a terminator"));
            } else {
                return Ok(());
            }
        }
    }

    fn statement(&mut self) -> Result<()> {
        let offset = self.parser.offset();
        let mut results = Vec::new();
        while matches!(self.parser.peek(), Token::Local(_)) {
            results.push(self.parser.binding()?);
        }
        if !results.is_empty() {
            self.parser.expect("=")?;
        }
        let op = if let Token::Word(word) = self.parser.peek() { Op::from_name(word) } else { None };
        let takes_cases = self.open.last().is_some_and(|open| open.marker == Op::Switch);
        if takes_cases != (op == Some(Op::Case)) {
            return Err(self.parser.expected(if takes_cases { "`Case`" } else { "an instruction" }));
        }
        let has_type = op.and_then(Op::info).is_some_and(|info| info.has_type);
        match op {
            Some(op) if Role::of(op) == Role::Opener => self.opener(op, offset, results),
            Some(op) if results.len() > usize::from(has_type) => {
                Err(self.parser.error(format_args!("{op} does not have this many results")))
            }
            Some(op) if DebugRecord::is_made_by(op) && results.is_empty() => self.record(),
            Some(Op::Case) => self.case(offset),
            Some(op) if Role::of(op) == Role::Jump => self.jump(op, offset),
            _ => self.plain(offset, results.pop(), has_type),
        }
    }

    fn plain(&mut self, offset: usize, result: Option<Binding<'a>>, has_type: bool) -> Result<()> {
        let (op, operands) = self.parser.operation()?;
        let ty = match &result {
            Some(Binding { inst, .. })
                if inst.decorations != Default::default() || inst.origin != Default::default() =>
            {
                return Err(error_at(self.parser.text, offset, "an instruction's notes go after its operands"));
            }
            Some(result) => result.inst.ty,
            None if has_type => self.parser.void_type(),
            None => Type::NONE,
        };
        let name = result.map(|result| result.name);
        let inst = self.parser.annotate(Inst::new(op, ty), name.map(Token::Local))?.0;
        let value = self.push(offset, inst, &operands);
        self.parser.locals.extend(name.map(|name| (name, value)));
        self.parser.end_of_line()
    }

    fn record(&mut self) -> Result<()> {
        let (op, Operands { mut values, .. }) = self.parser.operation()?;
        let subject = if values.len() > 2 { Some(values.remove(1)) } else { None };
        let Some(subject) = subject.filter(|_| values.iter().all(|value| !value.is_local())) else {
            return Err(self.parser.error(format_args!("{op} takes a global, a value, and then more globals")));
        };
        let origin = self.parser.annotate(Inst::untyped(op), None)?.0.origin;
        let about = self.parser.notes.add(op, &values, &[]);
        self.body.describe(Subject::Value(subject), about, self.parser.notes.source(origin).scope);
        self.parser.end_of_line()
    }

    fn jump(&mut self, op: Op, offset: usize) -> Result<()> {
        self.parser.advance();
        let target = match self.parser.peek() {
            Token::Label(label) => self.labels.get(label).copied(),
            _ => self.open.last().map(|open| open.construct),
        };
        let mut values = vec![target.ok_or_else(|| self.parser.error("there is no such construct around this"))?];
        self.label();
        values.extend(self.parser.optional_list(Parser::value)?);
        self.marker(op, offset, &Operands { values, literals: Vec::new() })?;
        self.parser.end_of_line()
    }

    fn label(&mut self) -> Option<&'a str> {
        let Token::Label(label) = self.parser.peek() else { return None };
        self.parser.advance();
        Some(label)
    }

    fn opener(&mut self, op: Op, offset: usize, results: Vec<Binding<'a>>) -> Result<()> {
        self.parser.advance();
        let label = self.label();
        let (params, values) = match op {
            Op::Block => Default::default(),
            Op::Loop => self.parser.initial_values()?,
            _ => (Vec::new(), vec![self.parser.value()?]),
        };
        let literals = if op == Op::Block { Vec::new() } else { self.parser.control(control_signature(op))? };
        let construct = self.marker(op, offset, &Operands { values, literals })?;
        self.labels.extend(label.map(|label| (label, construct)));
        self.enter(Open { marker: op, construct, results }, params)
    }

    fn case(&mut self, offset: usize) -> Result<()> {
        self.parser.advance();
        let construct = self.open.last().map_or(Value::NONE, |open| open.construct);
        let ty = self.selector_type(construct);
        let mut literals = vec![0];
        while matches!(self.parser.peek(), Token::Word(_)) {
            if self.parser.eat(Token::Word("default")) {
                literals[0] = 1;
            } else if self.parser.at_value() {
                literals.extend(self.parser.typed_number()?.1);
            } else {
                let words = |word| ty.and_then(|ty| ty.parse(word)).or_else(|| Some(vec![parse_word(word)?]));
                literals.extend(self.parser.word_as("a value of the selector", words)?);
            }
        }
        self.parser.limit_literals(&literals)?;
        let (params, values) = self.parser.initial_values()?;
        self.marker(Op::Case, offset, &Operands { values, literals })?;
        self.enter(Open { marker: Op::Case, construct, results: Vec::new() }, params)
    }

    fn selector_type(&self, switch: Value) -> Option<NumberType> {
        let (globals, selector) = (&self.parser.globals, self.body.values(switch)[0]);
        let ty = if selector.is_local() { &self.body } else { globals }.insts().get(selector.index())?.ty.0;
        NumberType::declared_by(globals.insts().get(ty.index())?.op, globals.literals(ty.position()))
    }

    fn enter(&mut self, open: Open<'a>, params: Vec<Binding<'a>>) -> Result<()> {
        self.define_all(params);
        self.open.push(open);
        self.parser.expect("{")
    }

    /// What follows a closing brace.
    fn close(&mut self, open: Open<'a>, offset: usize) -> Result<()> {
        match open.marker {
            Op::Case => Ok(()),
            Op::If if self.parser.eat(Token::Word("else")) => {
                self.marker(Op::Else, offset, &Operands::default())?;
                self.enter(Open { marker: Op::Else, ..open }, Vec::new())
            }
            Op::If => Err(self.parser.expected("`else`")),
            _ => {
                self.marker(Op::End, offset, &Operands::default())?;
                self.define_all(open.results);
                Ok(())
            }
        }
    }

    /// Adds an instruction that has no result, with the notes that follow.
    fn marker(&mut self, op: Op, offset: usize, operands: &Operands) -> Result<Value> {
        let inst = self.parser.annotate(Inst::untyped(op), None)?.0;
        Ok(self.push(offset, inst, operands))
    }

    fn define_all(&mut self, params: Vec<Binding<'a>>) {
        for Binding { name, offset, inst } in params {
            let param = self.push(offset, inst, &Operands::default());
            self.parser.locals.insert(name, param);
        }
    }

    fn push(&mut self, offset: usize, inst: Inst, operands: &Operands) -> Value {
        let value = self.body.push(inst, &operands.values, &operands.literals);
        self.parser.offsets.insert(Site::Local { function: self.parser.functions.len(), index: value.index() }, offset);
        value
    }
}
