//! Reads the source's directives, and hides from naga those that it refuses.

use super::tokens::{Tokens, is_name, scan};
use crate::source::Directives;

impl Directives {
    /// Reads only the head of the text, where directives must stand.
    pub fn of(text: &str) -> Directives {
        let (mut directives, mut tokens) = (Directives::default(), scan(text).map(|span| &text[span]));
        while let Some(keyword @ ("enable" | "requires" | "diagnostic")) = tokens.next() {
            let rest = tokens.by_ref().take_while(|&token| token != ";");
            let names: Vec<String> = rest.filter(|&token| token != ",").map(String::from).collect();
            match keyword {
                "enable" => directives.enables.extend(names),
                "requires" => directives.requires.extend(names),
                _ => {}
            }
        }
        directives
    }
}

/// Hides from naga the directives that it would refuse though it can read the code. No `requires` changes a meaning.
pub fn hide(tokens: &mut Tokens, directives: &mut Directives) {
    let mut start = 0;
    while let (keyword @ ("enable" | "requires" | "diagnostic"), Some(end)) =
        (tokens.get(start), tokens.semicolon(start))
    {
        // One that is not a list of names stays, for naga to complain of.
        let is_list = (start + 1..end).step_by(2).all(|at| is_name(tokens.get(at)))
            && (start + 2..end).step_by(2).all(|at| tokens.get(at) == ",");
        if !is_list || end == start + 1 {
            start = end + 1;
            continue;
        }
        let others: Vec<&str> = tokens.names(start + 1..end).filter(|&name| name != "subgroups").collect();
        if keyword == "requires" || (keyword == "enable" && others.is_empty()) {
            tokens.remove(start..end + 1);
        } else if keyword == "enable" && others.len() < tokens.names(start + 1..end).count() {
            tokens.replace(start + 1..end, others.join(", "));
        }
        start = end + 1;
    }
    let mut declaration = "";
    for at in tokens.all() {
        if matches!(tokens.get(at), "fn" | "struct") {
            declaration = tokens.get(at + 1);
        } else if tokens.are(at, &["builtin", "(", "frag_depth", ","])
            && let mode @ ("less" | "greater") = tokens.get(at + 4)
        {
            directives.depth_modes.insert(declaration.into(), mode.into());
            tokens.remove(at + 3..at + 5);
        }
    }
}
