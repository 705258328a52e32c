//! Compares two printings of a function, whose values are numbered afresh each time.
//!
//! Lines are matched first by all that they compute, and what lies between those by shape: the line
//! without the names of values. A matched line is changed if an operand is no longer the same value.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput, Interner};
use rustc_hash::{FxHashMap, FxHasher};

/// These stand round each changed operand. The IR's text has no control characters of its own.
const MARKS: [char; 2] = ['\u{1}', '\u{2}'];

struct Line<'a> {
    text: &'a str,
    shape: u64,
    /// A hash of the shape and of each operand's meaning. `None` for a line such as `}`, which could match anywhere.
    meaning: Option<u64>,
    operands: Vec<Operand>,
}

struct Operand {
    span: Range<usize>,
    /// The line that defines it, and its place among the names there.
    definition: (usize, usize),
}

/// The lines of `after` and those that have gone from `before`, each with a first character that says
/// whether it is the same (a space), added (`+`), removed (`-`) or has other operands (`~`).
pub fn diff(before: &str, after: &str) -> String {
    let (old, new) = (lines(before), lines(after));
    let partners = align(&old, &new);
    let (mut rows, mut next_old) = (String::with_capacity(after.len() + new.len()), 0);
    let remove = |rows: &mut String, gone: &[Line]| rows.extend(gone.iter().flat_map(|line| ["-", line.text, "\n"]));
    let mut added = String::new();
    for (line, partner) in new.iter().zip(&partners) {
        let Some(partner) = *partner else {
            added.extend(["+", line.text, "\n"]);
            continue;
        };
        remove(&mut rows, &old[next_old..partner]);
        next_old = partner + 1;
        rows.push_str(&added);
        added.clear();
        let differs = |(now, was): &(&Operand, &Operand)| {
            let ((line, place), (old_line, old_place)) = (now.definition, was.definition);
            // A definition that has moved has no partner, but means what it did.
            place != old_place || (partners[line] != Some(old_line) && new[line].meaning != old[old_line].meaning)
        };
        let changed: Vec<_> = line.operands.iter().zip(&old[partner].operands).filter(differs).collect();
        rows.push(if changed.is_empty() { ' ' } else { '~' });
        let mut written = 0;
        for (Operand { span, .. }, _) in changed {
            rows.push_str(&line.text[written..span.start]);
            rows.push(MARKS[0]);
            rows.push_str(&line.text[span.clone()]);
            rows.push(MARKS[1]);
            written = span.end;
        }
        rows.extend([&line.text[written..], "\n"]);
    }
    remove(&mut rows, &old[next_old..]);
    rows + &added
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = Vec::new();
    let mut definitions: FxHashMap<&str, (usize, usize)> = FxHashMap::default();
    for (index, text) in text.lines().enumerate() {
        let mut shape = FxHasher::default();
        let mut meaning = FxHasher::default();
        let mut operands = Vec::new();
        let (mut hashed, mut has_names) = (text.len() - text.trim_start().len(), false);
        for (place, span) in local_names(text).enumerate() {
            text[hashed..=span.start].hash(&mut shape);
            hashed = span.end;
            has_names = true;
            // A name is defined where it first stands.
            let definition = *definitions.entry(&text[span.clone()]).or_insert((index, place));
            if let Some(line) = lines.get(definition.0) {
                (line.meaning, definition.1).hash(&mut meaning);
                operands.push(Operand { span, definition });
            }
        }
        text[hashed..].hash(&mut shape);
        shape.finish().hash(&mut meaning);
        let meaning = if has_names { Some(meaning.finish()) } else { None };
        lines.push(Line { text, shape: shape.finish(), meaning, operands });
    }
    lines
}

/// Where a line has names such as `%3`, `%color.2` and `^1`, outside its strings.
fn local_names(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut in_string, mut is_escaped) = (false, false);
    text.bytes().enumerate().filter_map(move |(start, character)| {
        in_string ^= character == b'"' && !is_escaped;
        is_escaped = character == b'\\' && !is_escaped;
        if in_string || !matches!(character, b'%' | b'^') {
            return None;
        }
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
        let length = 1 + text[start + 1..].bytes().take_while(is_part).count();
        Some(start..start + length)
    })
}

/// For each new line, the old line that it matches.
fn align(old: &[Line], new: &[Line]) -> Vec<Option<usize>> {
    let meanings = |lines: &[Line], side: bool| -> Vec<_> {
        lines.iter().zip(0..).map(|(line, index)| line.meaning.ok_or((side, index))).collect()
    };
    let anchors = matches(meanings(old, false), meanings(new, true));
    let (mut partners, mut from) = (vec![None; new.len()], (0, 0));
    for to in anchors.into_iter().chain([(old.len(), new.len())]) {
        let shapes = |lines: &[Line]| lines.iter().map(|line| line.shape).collect();
        if from.0 < to.0 && from.1 < to.1 {
            for (was, is) in matches::<u64>(shapes(&old[from.0..to.0]), shapes(&new[from.1..to.1])) {
                partners[from.1 + is] = Some(from.0 + was);
            }
        }
        if let Some(partner) = partners.get_mut(to.1) {
            *partner = Some(to.0);
        }
        from = (to.0 + 1, to.1 + 1);
    }
    partners
}

/// The positions in each list of a long sequence that they have in common.
fn matches<T: Eq + Hash>(old: Vec<T>, new: Vec<T>) -> Vec<(usize, usize)> {
    let counts = [old.len(), new.len()].map(|count| 0..count);
    let mut input = InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(old.len()) };
    input.update_before(old.into_iter());
    input.update_after(new.into_iter());
    let (diff, [old, new]) = (Diff::compute(Algorithm::Myers, &input), counts);
    old.filter(|&at| !diff.is_removed(at as u32)).zip(new.filter(|&at| !diff.is_added(at as u32))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(before: &[&str], after: &[&str]) -> Vec<String> {
        diff(&before.join("\n"), &after.join("\n")).lines().map(|row| row.replace(MARKS, "|")).collect()
    }

    #[test]
    fn new_numbers_and_indents_are_no_change() {
        let before = ["fn(%0)", "%1 = Dead %0", "Block {", "  %2 = Neg %0", "  Store %2", "}"];
        let expected = [" fn(%0)", "-%1 = Dead %0", "-Block {", " %1 = Neg %0", " Store %1", "-}"];
        assert_eq!(rows(&before, &["fn(%0)", "%1 = Neg %0", "Store %1"]), expected);
    }

    #[test]
    fn an_operand_that_is_another_value_is_marked_even_under_its_old_number() {
        let before = ["fn(%0)", "%1 = Load %0", "%2 = Neg %0", "%3 = Add %1 %2", "Store %3"];
        let after = ["fn(%0)", "%1 = Neg %0", "%2 = Add %1 %1", "Store %2"];
        assert_eq!(
            rows(&before, &after),
            [" fn(%0)", "-%1 = Load %0", " %1 = Neg %0", "~%2 = Add |%1| %1", " Store %2"]
        );
    }

    #[test]
    fn the_users_of_a_line_that_moves_are_unchanged() {
        let before = ["fn(%0)", "A %0", "B %0", "%1 = Neg %0", "Store %1"];
        let after = ["fn(%0)", "%1 = Neg %0", "A %0", "B %0", "Store %1"];
        assert_eq!(rows(&before, &after), [" fn(%0)", "+%1 = Neg %0", " A %0", " B %0", "-%1 = Neg %0", " Store %1"]);
    }

    #[test]
    fn what_looks_like_a_name_in_a_string_is_text() {
        assert_eq!(rows(&[r#"A "é\"%1""#], &[r#"A "é\"%2""#]), [r#"-A "é\"%1""#, r#"+A "é\"%2""#]);
    }
}
