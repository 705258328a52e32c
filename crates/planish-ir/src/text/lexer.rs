//! Cuts text into tokens, and quotes strings so that they come back the same.

use std::fmt;

use super::ParseError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A keyword, opcode, enumerant, mask or number.
    Word(&'a str),
    /// `%name`
    Local(&'a str),
    /// `@name`
    Global(&'a str),
    /// `^name`
    Label(&'a str),
    /// What stands between the quotes, with its escapes.
    Text(&'a str),
    /// One of `( ) [ ] { } < > : = ->`.
    Mark(&'a str),
    /// The end of a line, or a semicolon.
    Break,
    Finish,
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Token::Word(text) | Token::Mark(text) => write!(f, "`{text}`"),
            Token::Local(name) => write!(f, "`%{name}`"),
            Token::Global(name) => write!(f, "`@{name}`"),
            Token::Label(name) => write!(f, "`^{name}`"),
            Token::Text(_) => f.write_str("a string"),
            Token::Break => f.write_str("the end of the line"),
            Token::Finish => f.write_str("the end of the text"),
        }
    }
}

pub fn error_at(text: &str, offset: usize, cause: impl fmt::Display) -> ParseError {
    let (line, start) = text[..offset].split('\n').enumerate().last().unwrap_or_default();
    ParseError { line: line + 1, column: start.chars().count() + 1, cause: cause.to_string() }
}

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Each token with its byte offset, ending in [`Token::Finish`]. Commas count as spaces.
pub fn tokenize(text: &str) -> Result<Vec<(Token<'_>, usize)>, ParseError> {
    let mut tokens = Vec::new();
    let mut offset = 0;
    while let Some(first) = text[offset..].chars().next() {
        let rest = &text[offset..];
        let run = |from: usize, extra: &str| {
            let ends = |next: char| !is_name_character(next) && !extra.contains(next);
            &rest[from..rest[from..].find(ends).map_or(rest.len(), |length| from + length)]
        };
        let (token, length) = match first {
            ' ' | '\t' | '\r' | ',' => (None, 1),
            '/' if rest.starts_with("//") => (None, rest.find('\n').unwrap_or(rest.len())),
            '\n' | ';' => (Some(Token::Break), 1),
            '-' if rest.starts_with("->") => (Some(Token::Mark("->")), 2),
            '(' | ')' | '[' | ']' | '{' | '}' | '<' | '>' | ':' | '=' => (Some(Token::Mark(&rest[..1])), 1),
            '%' | '@' | '^' => match (first, run(1, ".")) {
                (_, "") => return Err(error_at(text, offset, format_args!("`{first}` needs a name after it"))),
                ('%', name) => (Some(Token::Local(name)), 1 + name.len()),
                ('@', name) => (Some(Token::Global(name)), 1 + name.len()),
                (_, name) => (Some(Token::Label(name)), 1 + name.len()),
            },
            '"' => {
                let length =
                    quoted_length(&rest[1..]).ok_or_else(|| error_at(text, offset, "this string has no end"))?;
                (Some(Token::Text(&rest[1..=length])), length + 2)
            }
            _ => match run(0, ".+-|") {
                "" => return Err(error_at(text, offset, format_args!("{first:?} has no meaning here"))),
                word => (Some(Token::Word(word)), word.len()),
            },
        };
        if token == Some(Token::Mark("[")) {
            // A line that starts with a note continues the one before.
            while tokens.pop_if(|(last, _)| *last == Token::Break).is_some() {}
        }
        tokens.extend(token.map(|token| (token, offset)));
        offset += length;
    }
    tokens.push((Token::Finish, text.len()));
    Ok(tokens)
}

/// How many bytes come before the closing quote, which must be on the same line.
fn quoted_length(text: &str) -> Option<usize> {
    let mut escaped = false;
    text.bytes().take_while(|&byte| byte != b'\n').position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })
}

pub fn quote(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                _ if character.is_ascii() && character != '\'' => {
                    text.extend((character as u8).escape_ascii().map(char::from))
                }
                _ => text.push(character),
            }
        }
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text + "\""
}

/// The bytes of a [`Token::Text`], unless it has an unknown escape or a zero byte.
pub fn unquote(text: &str) -> Option<Vec<u8>> {
    let (mut bytes, mut rest) = (Vec::new(), text.bytes());
    while let Some(byte) = rest.next() {
        bytes.push(match (byte == b'\\').then(|| rest.next()) {
            None => byte,
            Some(Some(b'n')) => b'\n',
            Some(Some(b'r')) => b'\r',
            Some(Some(b't')) => b'\t',
            Some(Some(b'x')) => {
                let mut digit = || char::from(rest.next()?).to_digit(16);
                (digit()? * 16 + digit()?) as u8
            }
            Some(escaped) => escaped.filter(|escaped| b"\\\"".contains(escaped))?,
        });
    }
    (!bytes.contains(&0)).then_some(bytes)
}
