//! The effects of every instruction of a body, and of every construct as a whole.

use planish_ir::{Effects, Hazards, Op, Region, Role, Structure, Value, View};

use super::induction::{self, Counted};

pub struct Survey {
    entries: Vec<Entry>,
    /// The loops that provably end, by where they end.
    counted: Vec<(Value, Counted)>,
}

#[derive(Clone, Copy)]
struct Entry {
    effects: Effects,
    /// A construct from within which control can go somewhere else than its own `End`.
    escapes: bool,
}

impl Survey {
    pub fn of(view: View, structure: &Structure) -> Survey {
        let body = view.body;
        let mut entries = Vec::with_capacity(body.len());
        // The effects so far of the innermost construct, and the outermost one that it jumps to.
        const OUT: usize = 0;
        let (mut effects, mut reach) = (Effects::NONE, usize::MAX);
        let (mut outer, mut counted) = (Vec::new(), Vec::new());
        for at in body.iter() {
            let mut own = Effects::NONE;
            match body.role(at) {
                Role::Plain => own = view.effects(at),
                Role::Leave => (own, reach) = (view.effects(at), OUT),
                Role::Jump => reach = reach.min(body.values(at)[0].index() + 1),
                Role::Opener => outer.push((std::mem::take(&mut effects), std::mem::replace(&mut reach, usize::MAX))),
                Role::End => {
                    let construct = structure.construct(at);
                    if body[at.previous()].op == Op::Next {
                        match induction::counted(view, structure, construct) {
                            Some(count) => counted.push((at, count)),
                            None => effects.hazards |= Hazards::HANGS,
                        }
                    }
                    entries[construct.index()] = Entry { effects, escapes: reach <= construct.index() };
                    let (outer_effects, outer_reach) = outer.pop().unwrap_or_default();
                    (effects, reach) = (effects | outer_effects, reach.min(outer_reach));
                }
                Role::Divider | Role::Param => {}
            }
            effects |= own;
            entries.push(Entry { effects: own, escapes: false });
        }
        Survey { entries, counted }
    }

    /// The effects of an instruction, or of all that is inside a construct.
    #[inline]
    pub fn effects(&self, at: Value) -> Effects {
        self.entries[at.index()].effects
    }

    /// How the loop with this `End` counts, if it provably ends.
    pub fn counted(&self, end: Value) -> Option<Counted> {
        self.counted.binary_search_by_key(&end, |&(end, _)| end).ok().map(|index| self.counted[index].1)
    }

    /// Whether what follows an instruction or construct is certain to be reached once it starts.
    #[inline]
    pub fn completes(&self, at: Value) -> bool {
        let entry = self.entries[at.index()];
        !entry.escapes && !entry.effects.may_stop()
    }

    pub fn region_effects(&self, view: View, structure: &Structure, region: Region) -> Effects {
        let level = structure.level(view.body, region.marker.next()).chain([region.terminator]);
        level.fold(Effects::NONE, |effects, at| effects | self.effects(at))
    }
}
