//! What stands in square brackets: decorations, names, source locations and summaries.

use bitflags::Flags;
use planish_spec::binary::encode_string;

use super::{Operands, Parser, Result};
use crate::text::lexer::Token;
use crate::text::{note_signature, stem};
use crate::{Effects, Inst, Note, Op, Source, Summary};

/// Where a note with this opcode belongs, unless it is a decoration.
fn slot(source: &mut Source, op: Op) -> Option<&mut Note> {
    Some(match op {
        Op::Name => &mut source.name,
        Op::Line => &mut source.line,
        Op::DebugLine => &mut source.debug_line,
        Op::DebugScope | Op::ClDebugScope => &mut source.scope,
        Op::DebugFunctionDefinition => &mut source.describes,
        _ => return None,
    })
}

fn is_note(op: Op) -> bool {
    matches!(
        op,
        Op::DecorateId | Op::DecorateString | Op::MemberName | Op::MemberDecorateString | Op::MemberDecorateIdEXT
    ) || slot(&mut Source::default(), op).is_some()
}

impl Parser<'_> {
    /// Gives `inst` the notes that follow. `identifier` is what it is called, if anything.
    pub(super) fn annotate(&mut self, inst: Inst, identifier: Option<Token>) -> Result<(Inst, Option<Summary>)> {
        let own_name = if let Some(Token::Local(name) | Token::Global(name)) = identifier { stem(name) } else { None };
        let mut is_named = matches!(identifier, Some(Token::Global(_)));
        let (mut source, mut decorations, mut summary) = (Source::default(), Vec::new(), None);
        while self.eat(Token::Mark("[")) {
            if own_name.is_some() && self.eat(Token::Word("named")) {
                is_named = true;
            } else if inst.op == Op::Function && self.eat(Token::Word("summary")) {
                summary = Some(self.summary()?);
            } else {
                let op = self.note_opcode();
                let operands = self.operands(note_signature(op))?;
                if operands.values.iter().any(|value| value.is_local()) {
                    return Err(self.error("a note can refer only to globals"));
                }
                match slot(&mut source, op) {
                    Some(slot) => *slot = self.source_note(op, operands),
                    None => decorations.push((op, operands)),
                }
            }
            self.expect("]")?;
        }
        if let Some(name) = own_name.filter(|_| is_named && source.name == Note::NONE).map(encode_string) {
            self.limit_literals(&name)?;
            source.name = self.notes.add(Op::Name, &[], &name);
        }
        let decorations = self.notes.decorations(|notes| {
            for (op, operands) in &decorations {
                notes.add(*op, &operands.values, &operands.literals);
            }
        });
        Ok((inst.decorated(decorations).at(self.notes.origin(source)), summary))
    }

    /// Equal notes are one, which is how the writer sees that a line or a scope goes on.
    fn source_note(&mut self, op: Op, operands: Operands) -> Note {
        let add = |(op, operands): &(Op, Operands)| self.notes.add(*op, &operands.values, &operands.literals);
        *self.source_notes.entry((op, operands)).or_insert_with_key(add)
    }

    /// `Decorate` goes without saying.
    fn note_opcode(&mut self) -> Op {
        let spelled = match self.peek() {
            Token::Word("member") => Some(Op::MemberDecorate),
            Token::Word(word) => Op::from_name(word).filter(|&op| is_note(op)),
            _ => None,
        };
        spelled.inspect(|_| self.advance()).unwrap_or(Op::Decorate)
    }

    fn summary(&mut self) -> Result<Summary> {
        Ok(Summary { effects: self.effects()?, params: self.flag_sets("params")? })
    }

    /// `hazards(..) reads(..) writes(..)`, each of which may be left out.
    pub(super) fn effects(&mut self) -> Result<Effects> {
        let hazards = self.flag_sets("hazards")?.into_iter().collect();
        let reads = self.flag_sets("reads")?.into_iter().collect();
        let writes = self.flag_sets("writes")?.into_iter().collect();
        Ok(Effects { hazards, reads, writes })
    }

    /// `part(a|b, none)`, or nothing.
    fn flag_sets<F: Flags>(&mut self, part: &str) -> Result<Vec<F>> {
        let set = |word: &str| {
            let mut names = word.split('|').filter(|&name| name != "none");
            names.try_fold(F::empty(), |set, name| Some(set.union(F::from_name(&name.to_uppercase())?)))
        };
        if self.eat(Token::Word(part)) {
            self.optional_list(|parser| parser.word_as(format_args!("a set of {part}"), set))
        } else {
            Ok(Vec::new())
        }
    }
}
