//! Names. The printer writes one character for each thing that has a name, and marks where scopes open and
//! close. Only when the text is complete are names chosen, and spare characters dropped.

use std::borrow::Cow;

use naga::keywords::wgsl::{BUILTIN_IDENTIFIER_SET, RESERVED_SET};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Result, lacks};

pub const OPEN: char = '\u{1}';
pub const CLOSE: char = '\u{2}';
/// All else in the text is ASCII.
const FIRST_SYMBOL: u32 = 0x1_0000;
const LETTERS: &[u8; 52] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An entry point or an override, which the host program refers to by name.
    Fixed,
    /// It keeps its name if it can: an override that has an id, or what the user has asked to keep.
    Kept,
    /// A member of a struct, whose name has been chosen already.
    Member,
    Global,
    /// The first time that it is written is its declaration.
    Local,
    /// A built-in type, which is worth an alias if it is written often.
    Type,
}

#[derive(Default)]
pub struct Symbols<'a> {
    list: Vec<(Kind, Cow<'a, str>)>,
}

#[derive(Clone, Copy)]
enum Event {
    /// With the position of its `Close`.
    Open(usize),
    Close,
    /// A symbol, and the position of its next mention.
    Mention(usize, usize),
}

fn index_of(symbol: char) -> Option<usize> {
    u32::from(symbol).checked_sub(FIRST_SYMBOL).map(|index| index as usize)
}

fn symbol_at(index: usize) -> Option<char> {
    char::from_u32(FIRST_SYMBOL + index as u32)
}

/// `a` to `Z`, then `aa`, and so on.
fn short_name(number: usize) -> String {
    let digits = std::iter::successors(Some(number), |rest| (rest / LETTERS.len()).checked_sub(1));
    digits.map(|digit| char::from(LETTERS[digit % LETTERS.len()])).collect()
}

/// The short names that are not words of WGSL.
pub fn short_names() -> impl Iterator<Item = String> {
    (0..)
        .map(short_name)
        .filter(|name| name.len() == 1 || !(RESERVED_SET.contains(name) || BUILTIN_IDENTIFIER_SET.contains(name)))
}

/// The nearest thing to `name` that WGSL allows.
pub fn identifier(name: &str) -> Cow<'_, str> {
    let starts_well = |name: &str| {
        name.starts_with(unicode_ident::is_xid_start)
            || (name.starts_with('_') && name != "_" && !name.starts_with("__"))
    };
    if starts_well(name) && name.chars().all(unicode_ident::is_xid_continue) && !RESERVED_SET.contains(name) {
        return name.into();
    }
    let mut name = name.replace(|it| !unicode_ident::is_xid_continue(it), "_");
    if !starts_well(&name) {
        name.insert(0, 'v');
    }
    if RESERVED_SET.contains(&name) {
        name.push('_');
    }
    name.into()
}

impl<'a> Symbols<'a> {
    pub fn add(&mut self, kind: Kind, name: impl Into<Cow<'a, str>>) -> char {
        self.list.push((kind, name.into()));
        symbol_at(self.list.len() - 1).unwrap_or(char::MAX)
    }

    /// After [`finish`](Symbols::finish), it is the name in the text.
    pub fn name(&self, symbol: char) -> &str {
        index_of(symbol).map_or("", |index| &self.list[index].1)
    }

    pub fn count(&self) -> usize {
        self.list.len()
    }

    /// The symbols in `text` that may be those of functions and variables.
    pub fn globals_in(&self, text: &str) -> impl Iterator<Item = char> {
        let is_global = |index: usize| matches!(self.list[index].0, Kind::Global | Kind::Kept);
        marks(text, 0).map(|(_, mark)| mark).filter(move |&mark| index_of(mark).is_some_and(is_global))
    }

    /// Whether `text` mentions a local that was not among the first `count` symbols.
    pub fn mentions_local_since(&self, text: &str, count: usize) -> bool {
        text.chars().filter_map(index_of).any(|index| index >= count && self.list[index].0 == Kind::Local)
    }

    /// No local gets the short name of a symbol that is `public`, since wgsl_reflect would take it for that.
    pub fn finish(&mut self, directives: &str, text: &str, public: &FxHashSet<char>, minify: bool) -> Result<String> {
        if self.list.len() > (u32::from(char::MAX) - FIRST_SYMBOL) as usize {
            return Err(lacks("more than a million names"));
        }
        let (events, first_mentions) = self.events(text);
        // A name may hide a built-in one, unless that is used.
        let mut hides: FxHashMap<String, bool> = FxHashMap::default();
        let types: String = self.list.iter().filter(|it| it.0 == Kind::Type).flat_map(|it| [&it.1, " "]).collect();
        let mut is_in_use = |name: &str| {
            let mentions = |text: &str| {
                let is_apart = |side: Option<char>| side.is_none_or(|it| !it.is_ascii_alphanumeric() && it != '_');
                text.match_indices(name).any(|(at, _)| {
                    is_apart(text[..at].chars().next_back()) && is_apart(text[at + name.len()..].chars().next())
                })
            };
            (BUILTIN_IDENTIFIER_SET.contains(name) || name == "immediate")
                && *hides.entry(name.into()).or_insert_with(|| mentions(text) || mentions(&types))
        };
        let mut taken = FxHashSet::default();
        let (fixed, others): (Vec<_>, Vec<_>) = self.list.iter_mut().partition(|it| it.0 == Kind::Fixed);
        let mut counters = FxHashMap::default();
        for (kind, name) in fixed.into_iter().chain(others.into_iter().filter(|it| it.0 == Kind::Kept)) {
            if *kind == Kind::Fixed && is_in_use(name) {
                return Err(lacks(format!("a use of the built-in `{name}` beside a declaration of that name")));
            }
            *name = unique(identifier(name), &mut is_in_use, &taken, &mut counters).into();
            taken.insert(name.to_string());
        }
        let mut aliases = String::new();
        match minify {
            true => aliases = self.shorten(&events, first_mentions, &taken, public),
            false => self.keep_names(&events, taken, &mut is_in_use),
        }
        // wgsl_reflect needs an alias before its uses.
        Ok(self.spell(directives, minify) + &aliases + &self.spell(text, minify))
    }

    /// The marks and symbols of the text, and the position of each symbol's first mention.
    fn events(&self, text: &str) -> (Vec<Event>, Vec<usize>) {
        let mut events = Vec::with_capacity(text.len() / 8);
        for (_, mark) in marks(text, CLOSE as u8) {
            match (mark, index_of(mark)) {
                (OPEN, _) => events.push(Event::Open(0)),
                (CLOSE, _) => events.push(Event::Close),
                (_, Some(symbol)) => events.push(Event::Mention(symbol, 0)),
                _ => {}
            }
        }
        let (mut upcoming, mut closes) = (vec![usize::MAX; self.list.len()], Vec::new());
        for (position, event) in events.iter_mut().enumerate().rev() {
            match event {
                Event::Close => closes.push(position),
                Event::Open(close) => *close = closes.pop().unwrap_or(usize::MAX),
                Event::Mention(symbol, next) => *next = std::mem::replace(&mut upcoming[*symbol], position),
            }
        }
        (events, upcoming)
    }

    /// Each symbol keeps its name, with a number if that is taken where it is declared.
    fn keep_names(&mut self, events: &[Event], mut taken: FxHashSet<String>, is_in_use: &mut impl FnMut(&str) -> bool) {
        let mut counters = FxHashMap::default();
        let mut name = |name: &mut Cow<str>, taken: &mut FxHashSet<String>, counters: &mut _| {
            let chosen = unique(identifier(name), is_in_use, taken, counters);
            taken.insert(chosen.clone());
            *name = chosen.into();
        };
        for (_, global) in self.list.iter_mut().filter(|it| it.0 == Kind::Global) {
            name(global, &mut taken, &mut counters);
        }
        let (mut scopes, mut visible) = (Vec::new(), Vec::<usize>::new());
        for &event in events {
            match event {
                Event::Open(_) => scopes.push(visible.len()),
                Event::Close => {
                    for symbol in visible.drain(scopes.pop().unwrap_or(0)..) {
                        taken.remove(&*self.list[symbol].1);
                    }
                    if scopes.is_empty() {
                        counters.clear();
                    }
                }
                Event::Mention(symbol, _) if self.list[symbol].0 == Kind::Local => {
                    name(&mut self.list[symbol].1, &mut taken, &mut counters);
                    self.list[symbol].0 = Kind::Fixed;
                    visible.push(symbol);
                }
                Event::Mention(..) => {}
            }
        }
    }

    /// The commonest globals get the shortest names. A local takes the first letter that is free, or that
    /// belongs to an outer scope and is not mentioned again in this one. Returns the `alias` declarations.
    fn shorten(
        &mut self,
        events: &[Event],
        mut upcoming: Vec<usize>,
        fixed: &FxHashSet<String>,
        public: &FxHashSet<char>,
    ) -> String {
        let mut counts = vec![0usize; self.list.len()];
        events.iter().for_each(|event| {
            if let Event::Mention(symbol, _) = event {
                counts[*symbol] += 1
            }
        });
        let mut globals: Vec<usize> = (0..self.list.len()).collect();
        globals.retain(|&symbol| match &self.list[symbol] {
            (Kind::Type, spelling) => counts[symbol] * (spelling.len() - 1) > spelling.len() + "alias a=;".len(),
            (kind, _) => *kind == Kind::Global,
        });
        globals.sort_by_key(|&symbol| std::cmp::Reverse(counts[symbol]));

        let (mut supply, mut names) = (short_names().filter(|name| !fixed.contains(name)), Vec::<String>::new());
        let mut name = |number: usize| {
            names.extend(supply.by_ref().take((number + 1).saturating_sub(names.len())));
            names[number].clone()
        };
        let mut aliases = String::new();
        // The symbol that has each name, and the depth of its scope. A public name gets the greatest depth, so that
        // nothing hides it.
        let mut owners: Vec<(usize, usize)> = Vec::new();
        for (number, symbol) in globals.into_iter().enumerate() {
            let spelling = std::mem::replace(&mut self.list[symbol].1, name(number).into());
            if self.list[symbol].0 == Kind::Type {
                aliases += &format!("alias {}={spelling};", self.list[symbol].1);
            }
            let is_public = symbol_at(symbol).is_some_and(|it| public.contains(&it));
            owners.push((symbol, if is_public { usize::MAX } else { 0 }));
        }
        // For each open scope: where it closes, and how long `hidden` and `owners` were.
        let (mut scopes, mut hidden) = (Vec::new(), Vec::new());
        for &event in events {
            match event {
                Event::Open(close) => scopes.push((close, hidden.len(), owners.len())),
                Event::Close => {
                    let (_, hidden_len, owners_len) = scopes.pop().unwrap_or_default();
                    hidden.drain(hidden_len..).rev().for_each(|(number, owner)| owners[number] = owner);
                    owners.truncate(owners_len);
                }
                Event::Mention(symbol, next) => {
                    upcoming[symbol] = next;
                    let Some(&(close, ..)) = scopes.last().filter(|_| self.list[symbol].0 == Kind::Local) else {
                        continue;
                    };
                    let is_spent = |&(owner, depth): &(usize, usize)| depth < scopes.len() && upcoming[owner] > close;
                    let number = owners.iter().take(LETTERS.len()).position(is_spent).unwrap_or(owners.len());
                    match owners.get_mut(number) {
                        Some(owner) => hidden.push((number, std::mem::replace(owner, (symbol, scopes.len())))),
                        None => owners.push((symbol, scopes.len())),
                    }
                    self.list[symbol] = (Kind::Fixed, name(number).into());
                }
            }
        }
        aliases
    }

    fn spell(&self, text: &str, minify: bool) -> String {
        let (mut out, mut start) = (String::with_capacity(text.len() * if minify { 1 } else { 2 }), 0);
        // Whether spaces have been dropped since the last character.
        let mut gap = false;
        let mut put = |piece: &str, gap: &mut bool| {
            if let (true, Some(&last), Some(&next)) = (*gap, out.as_bytes().last(), piece.as_bytes().first()) {
                let is_word = |it: u8| it.is_ascii_alphanumeric() || it == b'_' || !it.is_ascii();
                if matches!(&[last, next], b"--" | b"/*" | b"&&" | b">=" | b">>") || (is_word(last) && is_word(next)) {
                    out.push(' ');
                } else if [last, next] == *b",}" {
                    out.pop();
                }
            }
            *gap &= piece.is_empty();
            out.push_str(piece);
        };
        for (at, mark) in marks(text, if minify { b' ' } else { CLOSE as u8 }) {
            put(&text[start..at], &mut gap);
            match index_of(mark) {
                Some(symbol) => put(&self.list[symbol].1, &mut gap),
                None => gap |= mark.is_ascii_whitespace(),
            }
            start = at + mark.len_utf8();
        }
        put(&text[start..], &mut gap);
        out
    }
}

/// Each symbol, and each character up to `highest`, with its position.
#[inline]
fn marks(text: &str, highest: u8) -> impl Iterator<Item = (usize, char)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let at = start + text.as_bytes()[start..].iter().position(|&byte| byte as i8 <= highest as i8)?;
        let mark = text[at..].chars().next()?;
        start = at + mark.len_utf8();
        Some((at, mark))
    })
}

/// `name`, or that with the next number that makes it free.
pub fn unique(
    name: Cow<str>,
    is_in_use: &mut impl FnMut(&str) -> bool,
    taken: &FxHashSet<String>,
    counters: &mut FxHashMap<String, u32>,
) -> String {
    if !taken.contains(&*name) && !is_in_use(&name) {
        return name.into_owned();
    }
    let counter = counters.entry(name.to_string()).or_insert(0);
    loop {
        *counter += 1;
        let numbered = format!("{name}_{counter}");
        if !taken.contains(&numbered) {
            return numbered;
        }
    }
}
