//! Which values are parts of a composite that was loaded from memory, whatever layout they have been given since.

use planish_ir::{Globals, Op, Shape, Type, Value, ValueMap, View};
use smallvec::SmallVec;

/// A part that is nested deeper is not followed.
const MAX_DEPTH: usize = 32;

pub type Path = SmallVec<[u32; 4]>;

#[derive(Clone)]
pub struct Part {
    pub load: Value,
    pub path: Path,
}

pub struct Parts {
    positions: ValueMap<u32>,
    parts: Vec<(Value, Part)>,
}

/// Whether two composite types are of one kind and have equally many members.
pub fn are_alike(globals: &Globals, a: Type, b: Type) -> bool {
    let kind = |ty: Type| std::mem::discriminant(&globals.shape(ty));
    a == b
        || (kind(a) == kind(b) && globals.member_count(a).is_some_and(|count| globals.member_count(b) == Some(count)))
}

impl Parts {
    /// Follows the plain loads of the wanted types through extracts and copies and, if `through_constructs`, through
    /// the constructs that put the same members together again. `None` if there is no such load.
    pub fn of(view: View, is_wanted: impl Fn(Shape) -> bool, through_constructs: bool) -> Option<Parts> {
        let body = view.body;
        let is_source = |at: Value| {
            let has_type = || view.globals.pointee(view.ty(body.values(at)[0])).is_some();
            is_wanted(view.shape(at)) && has_type() && view.is_plain_access(at)
        };
        let first = body.find_all(Op::Load).find(|&at| is_source(at))?;
        let mut found = Parts { positions: ValueMap::new(body, u32::MAX), parts: Vec::new() };
        for at in first.until(body.end()) {
            let part = match body[at].op {
                Op::Load if is_source(at) => Some(Part { load: at, path: Path::new() }),
                Op::CompositeExtract | Op::CopyLogical => found.extracted(view, at),
                Op::CompositeConstruct if through_constructs => found.reassembled(view, at),
                _ => None,
            };
            if let Some(part) = part {
                found.positions[at] = found.parts.len() as u32;
                found.parts.push((at, part));
            }
        }
        Some(found)
    }

    #[inline]
    pub fn get(&self, value: Value) -> Option<&Part> {
        self.parts.get(self.positions[value] as usize).map(|(_, part)| part)
    }

    /// Every part, in the order of the body.
    pub fn iter(&self) -> impl Iterator<Item = (Value, &Part)> {
        self.parts.iter().map(|(value, part)| (*value, part))
    }

    fn extracted(&self, view: View, at: Value) -> Option<Part> {
        let mut part = self.get(view.values(at)[0])?.clone();
        part.path.extend_from_slice(view.literals(at));
        let is_followed = part.path.len() <= MAX_DEPTH
            && view.is_transparent(view.inst(at))
            && view.globals.part_type(view.ty(part.load), &part.path).is_some();
        is_followed.then_some(part)
    }

    fn reassembled(&self, view: View, construct: Value) -> Option<Part> {
        let members = view.values(construct);
        let first = self.get(*members.first()?)?;
        let (_, path) = first.path.split_last()?;
        let is_in_place = |(&member, index): (&Value, u32)| {
            self.get(member)
                .is_some_and(|part| part.load == first.load && part.path.split_last() == Some((&index, path)))
        };
        let original = view.globals.part_type(view.ty(first.load), path)?;
        let is_same = are_alike(view.globals, original, view.ty(construct))
            && view.globals.member_count(original) == Some(members.len() as u32)
            && members.iter().zip(0..).all(is_in_place);
        is_same.then(|| Part { load: first.load, path: Path::from_slice(path) })
    }
}
