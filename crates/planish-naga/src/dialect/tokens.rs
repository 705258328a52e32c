//! WGSL as tokens, and edits to it that leave every line where it is.

use std::ops::Range;

/// Words, numbers and single characters of punctuation. Comments and blanks are left out.
pub fn scan(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        at += blank_length(&text[at..]);
        let (start, first) = (at, text[at..].chars().next()?);
        at += if is_word_character(first) { word_length(&text[at..]) } else { first.len_utf8() };
        Some(start..at)
    })
}

fn is_word_character(character: char) -> bool {
    unicode_ident::is_xid_continue(character)
}

/// A number takes its point and what follows, so that `1.f` has no name in it.
fn word_length(text: &str) -> usize {
    let is_number = text.starts_with(|first: char| first.is_ascii_digit());
    text.find(|it| !(is_word_character(it) || (is_number && it == '.'))).unwrap_or(text.len())
}

fn blank_length(text: &str) -> usize {
    const LINE_BREAKS: [char; 7] = ['\n', '\x0B', '\x0C', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|it: char| it.is_whitespace() || matches!(it, '\u{200E}' | '\u{200F}'));
        if rest.starts_with("//") {
            rest = &rest[rest.find(LINE_BREAKS).unwrap_or(rest.len())..];
        } else if rest.starts_with("/*") {
            rest = &rest[comment_length(rest.as_bytes())..];
        } else {
            return text.len() - rest.len();
        }
    }
}

/// Block comments nest.
fn comment_length(text: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        match &text[at..] {
            [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    at
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|first: char| first == '_' || unicode_ident::is_xid_start(first))
}

/// A function's declaration, by the positions of its tokens.
pub struct Function {
    pub parameters: Range<usize>,
    /// Its braces.
    pub open: usize,
    pub close: usize,
}

pub struct Tokens<'a> {
    text: &'a str,
    spans: Vec<Range<usize>>,
    /// For each bracket that opens, the one that closes it. For any other token, itself.
    closers: Vec<usize>,
    /// Bytes of the text, and what replaces them.
    edits: Vec<(Range<usize>, String)>,
}

impl<'a> Tokens<'a> {
    pub fn of(text: &'a str) -> Tokens<'a> {
        let spans: Vec<Range<usize>> = scan(text).collect();
        let (mut closers, mut open): (Vec<usize>, _) = ((0..spans.len()).collect(), Vec::new());
        for (at, span) in spans.iter().enumerate() {
            match &text[span.clone()] {
                "(" | "[" | "{" => open.push(at),
                ")" | "]" | "}" => {
                    if let Some(opener) = open.pop() {
                        closers[opener] = at;
                    }
                }
                _ => {}
            }
        }
        Tokens { text, spans, closers, edits: Vec::new() }
    }

    pub fn function_names(&self) -> rustc_hash::FxHashSet<&'a str> {
        self.all().filter(|&at| self.before(at) == "fn").map(|at| self.get(at)).collect()
    }

    pub fn all(&self) -> Range<usize> {
        0..self.spans.len()
    }

    /// It is empty past either end.
    pub fn get(&self, at: usize) -> &'a str {
        self.spans.get(at).map_or("", |span| &self.text[span.clone()])
    }

    pub fn before(&self, at: usize) -> &'a str {
        self.get(at.wrapping_sub(1))
    }

    /// The text from a token on.
    pub fn rest(&self, at: usize) -> &'a str {
        self.spans.get(at).map_or("", |span| &self.text[span.start..])
    }

    pub fn are(&self, at: usize, expected: &[&str]) -> bool {
        (at..).zip(expected).all(|(at, &token)| self.get(at) == token)
    }

    pub fn closer(&self, at: usize) -> usize {
        self.closers.get(at).copied().unwrap_or(at)
    }

    /// The positions from `at` on, passing over what is in brackets.
    pub fn siblings(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(at), |&at| Some(self.closer(at) + 1)).take_while(|&at| at < self.spans.len())
    }

    /// The `;` of the statement that goes on at `at`.
    pub fn semicolon(&self, at: usize) -> Option<usize> {
        let ends = |&at: &usize| matches!(self.get(at), ";" | ")" | "{" | "}" | "const" | "let");
        self.siblings(at).find(ends).filter(|&at| self.get(at) == ";")
    }

    /// The names in a range that are not those of members.
    pub fn names(&self, range: Range<usize>) -> impl Iterator<Item = &'a str> {
        range.filter(|&at| self.before(at) != ".").map(|at| self.get(at)).filter(|token| is_name(token))
    }

    pub fn functions(&self) -> Vec<Function> {
        let function = |at: usize| {
            let open = self.siblings(at + 2).find(|&at| matches!(self.get(at), "{" | "fn"))?;
            let function = Function { parameters: at + 2..self.closer(at + 2), open, close: self.closer(open) };
            (function.close > open).then_some(function)
        };
        self.siblings(0).filter(|&at| self.get(at) == "fn").filter_map(function).collect()
    }

    /// Some tokens, on one line.
    pub fn spelling(&self, range: Range<usize>) -> String {
        let mut text = String::new();
        for at in range.clone() {
            if at > range.start && self.spans[at - 1].end != self.spans[at].start {
                text.push(' ');
            }
            text += self.get(at);
        }
        text
    }

    pub fn replace(&mut self, range: Range<usize>, replacement: impl Into<String>) {
        if let (Some(first), Some(last)) = (self.spans.get(range.start), self.spans.get(range.end.wrapping_sub(1))) {
            self.edits.push((first.start..last.end, replacement.into()));
        }
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.replace(range, " ");
    }

    pub fn insert_before(&mut self, at: usize, text: impl Into<String>) {
        if let Some(span) = self.spans.get(at) {
            self.edits.push((span.start..span.start, text.into()));
        }
    }

    pub fn insert_after(&mut self, at: usize, text: impl Into<String>) {
        if let Some(span) = self.spans.get(at) {
            self.edits.push((span.end..span.end, text.into()));
        }
    }

    /// An edit is skipped if it lies within text that another edit replaces.
    pub fn edited(mut self) -> String {
        self.edits.sort_by_key(|(bytes, _)| (bytes.start, !bytes.is_empty()));
        let (mut out, mut done) = (String::with_capacity(self.text.len()), 0);
        for (bytes, replacement) in &self.edits {
            if bytes.start >= done {
                out.extend([&self.text[done..bytes.start], replacement]);
                out.extend(self.text[bytes.clone()].matches('\n'));
                done = bytes.end;
            }
        }
        out + &self.text[done..]
    }
}
