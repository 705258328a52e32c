//! Finds the parameters of loops, and the results of constructs, that are just some other value.

use planish_ir::{Code, Construct, Globals, Value};

/// How many earlier parameters or results one is compared with.
const MAX_COMPARED: usize = 16;

#[derive(Clone, Copy)]
pub enum Fate {
    Kept,
    /// It is always this value of the new body.
    Is(Value),
    /// It always equals the one with this index.
    Twin(usize),
}

/// The fate of each parameter of a loop of the old body, given its initial values in the new one.
pub fn of_loop(globals: &Globals, old: &Code, construct: Construct, next: Value, initial: &[Value]) -> Vec<Fate> {
    let param = |index: usize| construct.opener().param(index);
    let (first, following) = (old.values(construct), old.arguments(next));
    // Two parameters that start equal stay equal if each takes the same step from itself.
    let steps_alike = |a: usize, b: usize| {
        let (x, y) = (following[a], following[b]);
        let same_operands = || {
            old.values(x).iter().zip(old.values(y)).all(|(&u, &v)| {
                u == v
                    || (u, v) == (param(a), param(b))
                    || globals.as_int(u).is_some_and(|bits| {
                        globals.as_int(v) == Some(bits)
                            && globals.int_width(globals[u].ty) == globals.int_width(globals[v].ty)
                    })
            })
        };
        let is_arithmetic = |value: Value| value.is_local() && planish_ir::opcodes::is_componentwise(old[value].op);
        x == y
            || (is_arithmetic(x)
                && is_arithmetic(y)
                && (old[x].op, old[x].decorations) == (old[y].op, old[y].decorations)
                && same_operands())
    };
    let mut fates = Vec::with_capacity(initial.len());
    for (index, &start) in initial.iter().enumerate() {
        let is_twin = |&other: &usize| {
            initial[other] == start
                && old[param(other)].decorations == old[param(index)].decorations
                && steps_alike(other, index)
        };
        fates.push(if following[index] == param(index) || following[index] == first[index] {
            Fate::Is(start)
        } else {
            (index.saturating_sub(MAX_COMPARED)..index)
                .find(is_twin)
                .filter(|_| !globals.is_undef(start))
                .map_or(Fate::Kept, Fate::Twin)
        });
    }
    fates
}

/// The fate of one result of a construct of the new body. `is_alike` says whether an earlier result
/// could stand for it.
#[inline]
pub fn of_result(
    globals: &Globals,
    new: &Code,
    opener: Value,
    exits: &[Value],
    index: usize,
    is_alike: impl Fn(usize) -> bool,
) -> Fate {
    let column = |index: usize| exits.iter().map(move |&exit| new.arguments(exit)[index]);
    let mut defined = column(index).filter(|&argument| !globals.is_undef(argument));
    let first = defined.next().unwrap_or(new.arguments(exits[0])[index]);
    if first.precedes(opener) && defined.all(|argument| argument == first) {
        return Fate::Is(first);
    }
    let leading = new.arguments(exits[0]);
    let is_twin =
        |&other: &usize| leading[other] == leading[index] && column(other).eq(column(index)) && is_alike(other);
    (index.saturating_sub(MAX_COMPARED)..index).find(is_twin).map_or(Fate::Kept, Fate::Twin)
}
