//! Converts a value to a type that differs from its own only in layout.

use planish_ir::{Editor, Globals, Op, Type, Value, Values, View};

/// It bounds the recursion.
const MAX_DEPTH: usize = 64;

pub struct Converter<'a, 'b> {
    pub globals: &'a Globals,
    pub editor: &'a mut Editor<'b>,
    pub before: Value,
    /// How many more members may be converted.
    pub room: &'a mut usize,
}

impl Converter<'_, '_> {
    /// Takes the value apart and builds it again, which every version of SPIR-V allows.
    pub fn convert(&mut self, value: Value, to: Type) -> Option<Value> {
        self.convert_within(value, to, 0)
    }

    fn convert_within(&mut self, value: Value, to: Type, depth: usize) -> Option<Value> {
        let (globals, from) = (self.globals, View::new(self.globals, self.editor).ty(value));
        if from == to {
            return Some(value);
        }
        let count = globals.member_count(to).filter(|&count| Some(count) == globals.member_count(from))?;
        if !globals.is_aggregate(from) || !globals.is_aggregate(to) || depth == MAX_DEPTH {
            return None;
        }
        *self.room = self.room.checked_sub(count as usize)?;
        let mut members = Values::new();
        for index in 0..count {
            let member = self.editor.before(self.before).extract(globals, value, &[index]);
            members.push(self.convert_within(member, globals.member_type(to, index)?, depth + 1)?);
        }
        Some(self.editor.before(self.before).construct(to, &members))
    }
}

/// Whether `CopyLogical` converts between two types. It gives up after looking at `room` members.
pub fn match_logically(globals: &Globals, a: Type, b: Type, room: &mut usize) -> bool {
    let mut pending = vec![(a, b)];
    while let Some((a, b)) = pending.pop() {
        let (left, right) = (globals.values(a.0), globals.values(b.0));
        match (globals[a.0].op, globals[b.0].op) {
            _ if a == b => {}
            (Op::TypeArray, Op::TypeArray) if left[1] == right[1] => pending.push((Type(left[0]), Type(right[0]))),
            (Op::TypeStruct, Op::TypeStruct) if left.len() == right.len() && left.len() <= *room => {
                *room -= left.len();
                pending.extend(left.iter().zip(right).map(|(&a, &b)| (Type(a), Type(b))));
            }
            _ => return false,
        }
    }
    true
}
