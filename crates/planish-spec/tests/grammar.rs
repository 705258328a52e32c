//! The short ways through the grammar agree with the long ones.

use planish_spec::grammar::{self, Enumeration, Kind};
use planish_spec::operands::{Visitor, walk};

/// Offers `left` words, and notes for each whether it was taken as an id.
struct Recorder {
    left: usize,
    are_ids: Vec<bool>,
}

impl Recorder {
    fn take(&mut self, is_id: bool) -> Option<()> {
        self.left = self.left.checked_sub(1)?;
        self.are_ids.push(is_id);
        Some(())
    }
}

impl Visitor for Recorder {
    fn has_id(&self) -> bool {
        self.left > 0
    }

    fn has_literal(&self) -> bool {
        self.left > 0
    }

    fn id(&mut self) -> Option<()> {
        self.take(true)
    }

    fn literal(&mut self, kind: Kind) -> Option<u32> {
        assert!(matches!(kind, Kind::Integer | Kind::Number), "a literal of kind {kind:?} needs a walk");
        self.take(false).map(|()| 0)
    }
}

#[test]
fn a_form_splits_operands_as_a_walk_does() {
    let mut split = 0;
    for info in grammar::instructions() {
        for (words, ids) in (0..24).filter_map(|words| Some((words, info.form.ids_among(words)?))) {
            let mut recorder = Recorder { left: words, are_ids: Vec::new() };
            assert_eq!(walk(info.operands, &mut recorder), Ok(()), "{} with {words} words", info.name);
            assert!(recorder.are_ids.into_iter().eq((0..words).map(|word| word < ids)), "{}", info.name);
            split += 1;
        }
    }
    assert!(split > grammar::instructions().len());
}

#[test]
fn a_case_is_found_exactly_if_it_is_listed() {
    for name in ["Decoration", "BuiltIn", "Capability", "MemoryAccess"] {
        let enumeration = Enumeration::named(name).unwrap();
        for value in (0..7000).chain([u32::MAX]) {
            let listed = enumeration.cases.iter().find(|case| case.value == value);
            assert_eq!(enumeration.case(value).map(|case| case.name), listed.map(|case| case.name), "{name} {value}");
        }
    }
}
