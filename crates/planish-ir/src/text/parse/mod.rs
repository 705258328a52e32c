//! From text to a module.
//!
//! A global may be named before it is declared, so the text is read twice: the first reading only
//! finds the index of each name. Nesting is kept on a stack, and recursion is limited to types and
//! constants that are written in place.

mod body;
mod inline;
mod notes;
mod operands;

use std::fmt::Display;

use planish_spec::binary::Version;
use rustc_hash::FxHashMap;

use super::ParseError;
use super::lexer::{Token, error_at, tokenize};
use super::scalars::parse_word;
use crate::{Code, Decorations, Function, Globals, Inst, Module, Note, Notes, Op, Site, Summary, Type, Value, verify};

type Result<T> = std::result::Result<T, ParseError>;

/// 1 GiB, so that every index fits in a [`Value`].
const MAX_BYTES: usize = 1 << 30;

/// Parses and verifies a module. Without a `version` line it is SPIR-V 1.5.
pub fn parse(text: &str) -> std::result::Result<Module, ParseError> {
    let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
    if text.len() > MAX_BYTES {
        return Err(error_at(text, 0, format_args!("the text is past the limit of {MAX_BYTES} bytes")));
    }
    let tokens = tokenize(text)?;
    let names = Parser::new(text, &tokens, None).read()?.declared;
    Parser::new(text, &tokens, Some(&names)).read()?.finish()
}

type Names<'a> = FxHashMap<&'a str, Value>;

/// An instruction's values and literals.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Operands {
    values: Vec<Value>,
    literals: Vec<u32>,
}

struct Parser<'a> {
    text: &'a str,
    tokens: &'a [(Token<'a>, usize)],
    position: usize,

    /// The globals that have been declared so far.
    declared: Names<'a>,
    /// All of the globals, on the second reading.
    all_names: Option<&'a Names<'a>>,
    /// Undecorated globals by their contents, which is how those written in place are found.
    interned: FxHashMap<(Op, Type, Operands), Value>,
    source_notes: FxHashMap<(Op, Operands), Note>,
    /// The values of the current function.
    locals: Names<'a>,
    /// Where each instruction starts in the text.
    offsets: FxHashMap<Site, usize>,

    version: Version,
    generator: u32,
    directives: Code,
    globals: Code,
    notes: Notes,
    functions: Vec<Function>,
    summaries: Vec<(Value, Summary)>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, tokens: &'a [(Token<'a>, usize)], all_names: Option<&'a Names<'a>>) -> Parser<'a> {
        Parser {
            text,
            tokens,
            position: 0,
            declared: Names::default(),
            all_names,
            interned: FxHashMap::default(),
            source_notes: FxHashMap::default(),
            locals: Names::default(),
            offsets: FxHashMap::default(),
            version: Version::new(1, 5),
            generator: 0,
            directives: Code::default(),
            globals: Code::default(),
            notes: Notes::default(),
            functions: Vec::new(),
            summaries: Vec::new(),
        }
    }

    fn read(mut self) -> Result<Parser<'a>> {
        loop {
            self.skip_breaks();
            let offset = self.offset();
            match self.peek() {
                Token::Finish => return Ok(self),
                Token::Global(name) => self.declaration(name)?,
                _ if self.eat(Token::Word("fn")) => self.function()?,
                _ if self.eat(Token::Word("generator")) => self.generator = self.word_as("a number", parse_word)?,
                _ if self.eat(Token::Word("version")) => {
                    self.version = self.word_as("a version such as 1.5", |word| {
                        let (major, minor) = word.split_once('.')?;
                        Some(Version::new(major.parse().ok()?, minor.parse().ok()?))
                    })?;
                }
                _ => {
                    let (op, Operands { values, literals }) = self.operation()?;
                    let directive = self.directives.push(Inst::untyped(op), &values, &literals);
                    self.offsets.insert(Site::Directive(directive.index()), offset);
                }
            }
            self.end_of_line()?;
        }
    }

    fn finish(mut self) -> Result<Module> {
        let (mut globals, canonical) = Globals::new(self.version, &self.directives, self.globals, self.notes);
        for body in self.functions.iter_mut().map(|function| &mut function.body) {
            for at in body.iter() {
                for operand in body.values_mut(at).iter_mut().filter(|operand| !operand.is_local()) {
                    *operand = canonical[operand.index()];
                }
            }
        }
        for (function, summary) in self.summaries {
            globals.set_summary(function, Some(summary));
        }
        let module = Module {
            generator: self.generator,
            directives: self.directives,
            globals,
            functions: self.functions.into(),
        };
        verify(&module).map_err(|error| {
            let offset = self.offsets.get(&error.site).copied().unwrap_or(0);
            error_at(self.text, offset, format_args!("{}: {}", error.op, error.cause))
        })?;
        Ok(module)
    }

    /// `@name: type = Op operands [notes]`
    fn declaration(&mut self, name: &'a str) -> Result<()> {
        let offset = self.offset();
        self.advance();
        let ty = if self.eat(Token::Mark(":")) { self.ty()? } else { Type::NONE };
        self.expect("=")?;
        let (op, operands) = self.operation()?;
        let inst = self.annotate(Inst::new(op, ty), Some(Token::Global(name)))?.0;
        let global = self.declare(name, offset, inst, &operands)?;
        // The two readings would not agree on the contents of one that looks ahead.
        if inst.decorations == Decorations::NONE
            && operands.values.iter().chain(&ty.0.some()).all(|&part| part < global)
        {
            self.interned.entry((op, ty, operands)).or_insert(global);
        }
        Ok(())
    }

    fn declare(&mut self, name: &'a str, offset: usize, inst: Inst, operands: &Operands) -> Result<Value> {
        let global = self.add_global(offset, inst, operands);
        match self.declared.insert(name, global) {
            Some(_) => Err(error_at(self.text, offset, format_args!("`@{name}` is declared twice"))),
            None => Ok(global),
        }
    }

    fn add_global(&mut self, offset: usize, inst: Inst, operands: &Operands) -> Value {
        let index = self.globals.push(inst, &operands.values, &operands.literals).index();
        self.offsets.insert(Site::Global(index), offset);
        Value::global(index)
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.position].0
    }

    fn offset(&self) -> usize {
        self.tokens[self.position].1
    }

    fn advance(&mut self) {
        self.position += usize::from(self.peek() != Token::Finish);
    }

    fn eat(&mut self, token: Token) -> bool {
        let found = self.peek() == token;
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, mark: &str) -> Result<()> {
        if self.eat(Token::Mark(mark)) { Ok(()) } else { Err(self.expected(Token::Mark(mark))) }
    }

    fn skip_breaks(&mut self) {
        while self.eat(Token::Break) {}
    }

    /// A closing brace ends a statement too.
    fn end_of_line(&self) -> Result<()> {
        match self.peek() {
            Token::Break | Token::Finish | Token::Mark("}") => Ok(()),
            _ => Err(self.expected(Token::Break)),
        }
    }

    /// Consumes a word that `read` makes sense of.
    fn word_as<T>(&mut self, what: impl Display, read: impl FnOnce(&'a str) -> Option<T>) -> Result<T> {
        let meaning = if let Token::Word(word) = self.peek() { read(word) } else { None };
        meaning.ok_or_else(|| self.expected(what)).inspect(|_| self.advance())
    }

    /// Items up to and including a `closing` mark. They may be spread over several lines.
    fn list<T>(&mut self, closing: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        loop {
            self.skip_breaks();
            if self.eat(Token::Mark(closing)) {
                return Ok(items);
            }
            items.push(item(self)?);
        }
    }

    /// A list in parentheses, which may be left out if it is empty.
    fn optional_list<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.eat(Token::Mark("(")) { self.list(")", item) } else { Ok(Vec::new()) }
    }

    fn error(&self, cause: impl Display) -> ParseError {
        error_at(self.text, self.offset(), cause)
    }

    fn expected(&self, what: impl Display) -> ParseError {
        self.error(format_args!("expected {what}, found {}", self.peek()))
    }
}
