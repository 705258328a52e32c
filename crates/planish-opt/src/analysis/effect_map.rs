//! The effects of every instruction of a body, and of every construct as a whole.

use planish_ir::{Effects, Hazards, Op, Region, Role, Structure, Value, ValueMap, View};

use super::alias::may_alias;
use super::induction::{self, Counted};

pub struct EffectMap {
    entries: ValueMap<Entry>,
    /// The loops that provably end, by where they end.
    counted: Vec<(Value, Counted)>,
    /// What must stay even if nothing uses it: some plain instructions, the ways out, and loops that may not end.
    pub roots: Vec<Value>,
}

#[derive(Clone, Copy)]
struct Entry {
    effects: Effects,
    /// For a construct, one more than the index of the outermost one that it jumps to, or 0 if it leaves the function.
    reach: u32,
}

impl Entry {
    fn include(&mut self, inner: Entry) {
        *self = Entry { effects: self.effects | inner.effects, reach: self.reach.min(inner.reach) };
    }
}

impl EffectMap {
    pub fn of(view: View, structure: &Structure) -> EffectMap {
        const IDLE: Entry = Entry { effects: Effects::NONE, reach: u32::MAX };
        let body = view.body;
        let (mut entries, mut counted) = (ValueMap::new(body, IDLE), Vec::new());
        let acting = body.select(|_, inst| !view.is_plainly_pure(inst) & !Role::is_structural(inst.op));
        let mut roots = Vec::with_capacity(acting.len());
        for at in acting {
            let (effects, leaves) = (view.effects(at), body.role(at) == Role::Leave);
            entries[at].effects = effects;
            entries[structure.parent_or_none(at)].include(Entry { effects, reach: if leaves { 0 } else { u32::MAX } });
            if !effects.is_removable() | (leaves & (body[at].op != Op::Unreachable)) {
                roots.push(at);
            }
        }
        // An `If` is left only by its own arms.
        for construct in structure.in_order().filter(|&construct| body[construct].op != Op::If) {
            for exit in structure.exits(construct) {
                entries[structure.parent_or_none(exit)].include(Entry { reach: construct.index() as u32 + 1, ..IDLE });
            }
        }
        for construct in structure.inside_out() {
            if body[construct].op == Op::Loop {
                let end = structure.end(construct);
                match induction::counted(view, structure, construct) {
                    Some(count) => counted.push((end, count)),
                    None if body[end.previous()].op == Op::Next => entries[construct].effects.hazards |= Hazards::HANGS,
                    None => {}
                }
                if entries[construct].effects.hazards.contains(Hazards::HANGS) {
                    roots.push(construct.opener());
                }
            }
            let whole = entries[construct];
            entries[structure.parent_or_none(construct.opener())].include(whole);
        }
        EffectMap { entries, counted, roots }
    }

    /// The effects of an instruction, or of all that is inside a construct.
    #[inline]
    pub fn effects(&self, at: impl Into<Value>) -> Effects {
        self.entries[at.into()].effects
    }

    pub fn of_body(&self) -> Effects {
        self.entries.spare().effects
    }

    /// Whether two instructions or constructs give the same results in either order, given that both run.
    #[inline]
    pub fn may_reorder(&self, view: View, a: Value, b: Value) -> bool {
        !self.effects(a).conflicts_with(self.effects(b))
            || self.plain_pointer(view, a).zip(self.plain_pointer(view, b)).is_some_and(|(a, b)| !may_alias(view, a, b))
    }

    /// The pointer of a load or store that is [plain and may move](Effects::is_movable_access).
    #[inline]
    pub fn plain_pointer(&self, view: View, at: Value) -> Option<Value> {
        let is_plain = matches!(view.body[at].op, Op::Load | Op::Store) && self.effects(at).is_movable_access();
        if is_plain { Some(view.body.values(at)[0]) } else { None }
    }

    /// How the loop with this `End` counts, if it provably ends.
    pub fn counted(&self, end: Value) -> Option<Counted> {
        self.counted.binary_search_by_key(&end, |&(end, _)| end).ok().map(|index| self.counted[index].1)
    }

    /// Whether what follows an instruction or construct is certain to be reached once it starts.
    #[inline]
    pub fn completes(&self, at: impl Into<Value>) -> bool {
        let at = at.into();
        let entry = self.entries[at];
        entry.reach as usize > at.index() && !entry.effects.may_stop()
    }

    pub fn region_effects(&self, view: View, structure: &Structure, region: Region) -> Effects {
        let level = structure.level(view.body, region.marker.next()).chain([region.terminator]);
        level.fold(Effects::NONE, |effects, at| effects | self.effects(at))
    }
}
