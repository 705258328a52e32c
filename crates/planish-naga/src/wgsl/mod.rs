//! Prints a module of naga's as WGSL that reads like a person's, or as little of it as possible.
//!
//! naga's own writer gives every load a `let`, declares every variable at the top, and loses `@size`,
//! `diagnostic` and workgroup sizes that are overrides. Here `nesting` chooses the `let`s and `scopes` places
//! the `var`s. Then the text is written with a mark for each name, and `symbols` fills those in.

mod automatic_layout;
mod built_ins;
mod declarations;
mod expressions;
mod interface;
mod literals;
mod loops;
mod memory;
mod nesting;
mod scopes;
mod statements;
mod symbols;
mod types;

use std::collections::{BTreeMap, BTreeSet};

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{Arena, Expression, Function, Module, TypeInner};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Source;
use crate::error::{Result, lacks};
use crate::operands::Expr;
use crate::source::Directives;
use memory::Purity;
use nesting::Nesting;
use scopes::Scopes;
use symbols::Symbols;

struct Printer<'a> {
    module: &'a Module,
    info: &'a ModuleInfo,
    directives: &'a Directives,
    style: Style,
    /// For each type, whether a binding or an entry point has it.
    is_reflected: Vec<bool>,
    public: interface::PublicNames,
    out: String,
    indent: usize,
    /// How many loops are open.
    loops: usize,
    symbols: Symbols<'a>,
    /// The extensions to enable.
    extensions: BTreeSet<&'a str>,
    /// What browsers lack, and wgpu takes with no directive.
    only_wgpu: BTreeSet<&'a str>,
    /// The symbols of the declarations that have been mentioned. A struct's members follow its own.
    structs: Vec<Option<char>>,
    constants: Vec<Option<char>>,
    overrides: Vec<Option<char>>,
    variables: Vec<Option<char>>,
    functions: Vec<char>,
    built_in_types: FxHashMap<(naga::Scalar, u8, u8), char>,
    /// The functions that invert matrices, by their scalar and size.
    inverses: Vec<(naga::Scalar, u8, char)>,
    purities: Vec<Purity>,
    /// The symbols in the body of each function that has been printed, by its own.
    mentions: FxHashMap<char, FxHashSet<char>>,
    /// The function being printed, unless this is a global expression.
    body: Option<Body<'a>>,
}

struct Body<'a> {
    function: &'a Function,
    info: &'a FunctionInfo,
    nesting: Nesting<'a>,
    scopes: Scopes,
    /// The symbols of the expressions that have had their `let`, and of the variables and arguments.
    lets: Vec<Option<char>>,
    locals: Vec<char>,
    arguments: Vec<char>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    pub minify: bool,
    /// Minifying spares the names that reflection shows.
    pub keep_names: bool,
    pub drop_unused_bindings: bool,
    /// There is no `enable subgroups;` and no `requires`, which wgpu may refuse.
    pub for_wgpu: bool,
}

#[derive(Default)]
pub struct Printed {
    pub text: String,
    /// What each of the names that a host can see has become. A member's is `Struct.member`.
    pub names: BTreeMap<String, String>,
    /// The extensions of wgpu's that it has, which the user has not asked for.
    pub only_wgpu: Vec<String>,
}

pub fn print(source: &Source, style: Style) -> Result<Printed> {
    let Source { module, info, directives, .. } = source;
    if let Some(feature) = crate::import::exotic_feature(module) {
        return Err(lacks(format!("{feature}, as Planish writes it")));
    }
    let mut printer = Printer {
        module,
        info,
        directives,
        style,
        is_reflected: interface::reflected_types(module),
        public: Default::default(),
        out: String::new(),
        indent: 0,
        loops: 0,
        symbols: Symbols::default(),
        extensions: directives.enables.iter().map(String::as_str).collect(),
        only_wgpu: BTreeSet::new(),
        structs: vec![None; module.types.len()],
        constants: vec![None; module.constants.len()],
        overrides: vec![None; module.overrides.len()],
        variables: vec![None; module.global_variables.len()],
        functions: Vec::new(),
        built_in_types: FxHashMap::default(),
        inverses: Vec::new(),
        purities: Vec::new(),
        mentions: FxHashMap::default(),
        body: None,
    };
    let text = printer.module()?;
    let public = printer.public.symbols.iter().map(|&(_, symbol)| symbol).collect();
    let text = printer.symbols.finish(&printer.directives(), &text, &public, style.minify)?;
    let names = printer.public.symbols.into_iter().map(|(name, symbol)| (name, printer.symbols.name(symbol).into()));
    let mut printed = Printed { text, names: names.collect(), only_wgpu: Vec::new() };
    if directives.is_from_spirv && !style.for_wgpu {
        let enabled = printer.extensions.iter().filter(|name| name.starts_with("wgpu_"));
        printed.only_wgpu = printer.only_wgpu.iter().chain(enabled).map(ToString::to_string).collect();
    }
    Ok(printed)
}

impl<'a> Printer<'a> {
    fn put(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn show(&mut self, value: impl std::fmt::Display) {
        use std::fmt::Write;
        // Writing to a string cannot fail.
        let _ = write!(self.out, "{value}");
    }

    fn new_line(&mut self) {
        self.out.push('\n');
        if !self.style.minify {
            self.out.extend(std::iter::repeat_n("    ", self.indent));
        }
    }

    /// What `write` prints, kept apart from the rest.
    fn aside(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<String> {
        let start = self.out.len();
        write(self)?;
        Ok(self.out.split_off(start))
    }

    fn arena(&self) -> &'a Arena<Expression> {
        self.body.as_ref().map_or(&self.module.global_expressions, |body| &body.function.expressions)
    }

    fn resolution(&self, at: Expr) -> &'a naga::proc::TypeResolution {
        self.body.as_ref().map_or_else(|| &self.info[at], |body| &body.info[at].ty)
    }

    fn inner(&self, at: Expr) -> &'a TypeInner {
        self.resolution(at).inner_with(&self.module.types)
    }
}
