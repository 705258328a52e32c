//! Spells operands in their binary order, with enumerants by name.

use planish_spec::binary::string_bytes;
use planish_spec::grammar::{Enumeration, Kind, Operand};
use planish_spec::operands::{Visitor, walk};

use crate::Op;
use crate::text::lexer::quote;

/// The operands, each with a space before it, given the spellings of the `ids` among them.
pub fn spell(signature: &[Operand], ids: &[&str], literals: &[u32]) -> String {
    let mut speller = Speller { ids, literals, string: Vec::new(), text: String::new() };
    if walk(signature, &mut speller).is_err() {
        // Broken code is worth seeing too.
        while speller.id().is_some() {}
        while speller.literal(Kind::Integer).is_some() {}
    }
    speller.text
}

pub fn spell_literals(signature: &[Operand], literals: &[u32]) -> String {
    spell(signature, &[], literals).trim_start().into()
}

struct Speller<'a> {
    ids: &'a [&'a str],
    literals: &'a [u32],
    /// The words so far of a string.
    string: Vec<u32>,
    text: String,
}

impl Speller<'_> {
    fn add(&mut self, operand: &str) {
        self.text.extend([" ", operand]);
    }
}

impl Visitor for Speller<'_> {
    fn has_id(&self) -> bool {
        !self.ids.is_empty()
    }

    fn has_literal(&self) -> bool {
        !self.literals.is_empty()
    }

    fn id(&mut self) -> Option<()> {
        self.ids.split_off_first().map(|id| self.add(id))
    }

    fn literal(&mut self, kind: Kind) -> Option<u32> {
        let word = *self.literals.split_off_first()?;
        let name = match kind {
            Kind::Text => {
                self.string.push(word);
                if !word.to_le_bytes().contains(&0) {
                    return Some(word);
                }
                Some(quote(&string_bytes(&std::mem::take(&mut self.string)).collect::<Vec<u8>>()))
            }
            Kind::Opcode => Op(word as u16).name().map(String::from),
            Kind::Enum(index) => enumerant(Enumeration::get(index), word),
            _ => None,
        };
        self.add(&name.unwrap_or_else(|| if word > 0xFFFF { format!("{word:#x}") } else { word.to_string() }));
        Some(word)
    }
}

fn enumerant(enumeration: &Enumeration, word: u32) -> Option<String> {
    let name = |value: u32| enumeration.case(value).map(|case| case.name);
    if !enumeration.is_mask || word == 0 {
        return name(word).map(String::from);
    }
    let bits = (0..32).map(|bit| word & 1 << bit).filter(|&bit| bit != 0);
    Some(bits.map(name).collect::<Option<Vec<&str>>>()?.join("|"))
}
