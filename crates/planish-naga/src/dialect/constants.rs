//! Constant expressions that naga cannot evaluate, or evaluates too soon. Both are left to the passes.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{Function, Tokens};

/// The limit on the size of all copied declarations, as a multiple of the number of tokens.
const MAX_GROWTH: usize = 64;

fn is_unevaluable(function: &str) -> bool {
    const NAMES: [&str; 9] =
        ["bitcast", "determinant", "frexp", "ldexp", "mix", "modf", "quantizeToF16", "smoothstep", "transpose"];
    NAMES.contains(&function)
        || ["pack2x", "pack4x", "unpack2x", "unpack4x"].iter().any(|stem| function.starts_with(stem))
}

/// A `const` or a `let`, from its keyword to its `;`.
struct Declaration<'a> {
    name: &'a str,
    tokens: Range<usize>,
    is_global: bool,
}

impl Declaration<'_> {
    fn definition(&self) -> Range<usize> {
        self.tokens.start + 2..self.tokens.end
    }
}

fn declarations<'a>(tokens: &Tokens<'a>, keyword: &str) -> Vec<Declaration<'a>> {
    let globals: FxHashSet<usize> = tokens.siblings(0).collect();
    let declaration = |at: usize| {
        let end = tokens.semicolon(at + 2)? + 1;
        Some(Declaration { name: tokens.get(at + 1), tokens: at..end, is_global: globals.contains(&at) })
    };
    tokens.all().filter(|&at| tokens.get(at) == keyword).filter_map(declaration).collect()
}

fn constant_names<'a>(tokens: &Tokens<'a>) -> FxHashSet<&'a str> {
    declarations(tokens, "const").iter().map(|it| it.name).collect()
}

/// Makes a `let` of each `const` that needs a function that naga cannot evaluate. A global one is declared
/// afresh in each function that uses it.
pub fn defer_unevaluable(tokens: &mut Tokens) {
    let constants = declarations(tokens, "const");
    let deferred = deferred(tokens, &constants);
    let globals: FxHashMap<&str, &Declaration> =
        deferred.iter().filter(|it| it.is_global).map(|it| (it.name, *it)).collect();
    let mut room = MAX_GROWTH * tokens.all().len();
    let prologues = tokens.functions().into_iter().map(|it| Some((prologue(tokens, &it, &globals, &mut room)?, it)));
    let Some(prologues) = prologues.collect::<Option<Vec<_>>>() else { return };
    for (prologue, function) in prologues.into_iter().filter(|(prologue, _)| !prologue.is_empty()) {
        // The body may declare the same names again.
        tokens.insert_before(function.open, format!("{{{prologue} "));
        tokens.insert_after(function.close, "}");
    }
    for constant in deferred {
        match constant.is_global {
            true => tokens.remove(constant.tokens.clone()),
            false => tokens.replace(constant.tokens.start..constant.tokens.start + 1, "let"),
        }
    }
}

/// The declarations that call such a function, directly or through another declaration.
fn deferred<'d, 'a>(tokens: &Tokens<'a>, constants: &'d [Declaration<'a>]) -> Vec<&'d Declaration<'a>> {
    // By the name that they mention, and whether they are global.
    let mut users = FxHashMap::<(&str, bool), Vec<usize>>::default();
    let mut pending = Vec::new();
    for (index, constant) in constants.iter().enumerate() {
        for name in tokens.names(constant.definition()) {
            users.entry((name, constant.is_global)).or_default().push(index);
        }
        if constant.definition().any(|at| is_unevaluable(tokens.get(at)) && matches!(tokens.get(at + 1), "(" | "<")) {
            pending.push(index);
        }
    }
    let mut found = BTreeSet::new();
    while let Some(index) = pending.pop() {
        if found.insert(index) {
            let constant = &constants[index];
            pending.extend(users.remove(&(constant.name, false)).unwrap_or_default());
            // No global can see a local.
            if constant.is_global {
                pending.extend(users.remove(&(constant.name, true)).unwrap_or_default());
            }
        }
    }
    found.into_iter().map(|index| &constants[index]).collect()
}

/// The `let`s that a function needs, each after those that it uses. There are none if a parameter would hide a name
/// in them.
fn prologue(
    tokens: &Tokens,
    function: &Function,
    globals: &FxHashMap<&str, &Declaration>,
    room: &mut usize,
) -> Option<String> {
    let is_parameter = |&at: &usize| tokens.get(at + 1) == ":";
    let parameters: FxHashSet<&str> =
        function.parameters.clone().filter(is_parameter).map(|at| tokens.get(at)).collect();
    let used = tokens.names(function.open..function.close).filter(|name| !parameters.contains(name));
    let mut pending: Vec<(&str, bool)> = used.map(|name| (name, false)).collect();
    let (mut text, mut seen) = (String::new(), FxHashSet::default());
    while let Some((name, is_ready)) = pending.pop() {
        let Some(constant) = globals.get(name) else { continue };
        if is_ready {
            *room = room.checked_sub(constant.tokens.len())?;
            text += &format!(" let {name} {}", tokens.spelling(constant.definition()));
        } else if seen.insert(name) {
            if tokens.names(constant.definition()).any(|name| parameters.contains(name)) {
                return None;
            }
            pending.push((name, true));
            pending.extend(tokens.names(constant.definition()).map(|name| (name, false)));
        }
    }
    Some(text)
}

/// Makes a `var` of each `let` of a constant. naga looks through a `let`, and so refuses `let zero = 0; x / zero`.
pub fn hide_lets(tokens: &mut Tokens) {
    let constants = constant_names(tokens);
    let is_constant = |name: &str| {
        constants.contains(name) || name.starts_with("vec") || matches!(name, "i32" | "u32" | "f32" | "f16")
    };
    for declaration in declarations(tokens, "let") {
        let is_pointer = declaration.definition().any(|at| tokens.are(at, &["=", "&"]));
        if !is_pointer && tokens.names(declaration.definition()).all(is_constant) {
            tokens.replace(declaration.tokens.start..declaration.tokens.start + 1, "var");
        }
    }
}

/// naga can give no type to `mix(0.0, 1.0, 0.5)`, since it cannot evaluate it. A factor of `1f` gives it WGSL's default.
pub fn concretise_calls(tokens: &mut Tokens) {
    let constants = constant_names(tokens);
    let declared = tokens.function_names();
    for at in tokens.all() {
        let function = tokens.get(at);
        let takes_floats = matches!(function, "mix" | "smoothstep" | "ldexp" | "determinant" | "transpose");
        if takes_floats && tokens.get(at + 1) == "(" && !declared.contains(function) {
            let is_constant =
                |name: &str| constants.contains(name) || name.starts_with("vec") || name.starts_with("mat");
            let close = tokens.closer(at + 1);
            if tokens.names(at + 2..close).all(is_constant) {
                // Without the parentheses, `1 / 2` would no longer be a division of integers.
                let comma = tokens.siblings(at + 2).take_while(|&at| at < close).find(|&at| tokens.get(at) == ",");
                tokens.insert_after(at + 1, "1f * (");
                tokens.insert_before(comma.unwrap_or(close), ")");
            }
        }
    }
}
