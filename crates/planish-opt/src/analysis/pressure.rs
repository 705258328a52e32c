//! About how many scalars are alive at once within each loop.

use planish_ir::{Construct, Globals, Op, Structure, Type, Value, ValueMap, View};
use rustc_hash::FxHashMap;

/// What a call is taken to need. Drivers inline it, and it was too large for us to.
const CALL: u32 = 32;

/// The registers that a value takes. A pointer is folded into its accesses.
#[inline]
pub fn scalars(view: View, value: Value) -> u32 {
    of_type(view.globals, view.ty(value))
}

#[inline]
fn of_type(globals: &Globals, ty: Type) -> u32 {
    u32::from(globals.is_first_class(ty)) * globals.leaves(ty).min(1 << 10)
}

/// The peak for each loop. A value counts from its definition to its last use, or to the end of the
/// outermost loop that uses it but does not define it.
pub fn of_loops(view: View, structure: &Structure) -> FxHashMap<Construct, u32> {
    let body = view.body;
    let mut last_uses = ValueMap::new(body, body.start());
    let mut open: Vec<Construct> = Vec::new();
    for (at, inst) in body.entries() {
        last_uses[at] = at;
        match *open {
            [] => body.visit_padded(inst, |operand| last_uses[operand] = at),
            _ => body.visit_padded(inst, |operand| {
                let outermost = open.get(open.partition_point(|&construct| operand > construct));
                last_uses[operand] =
                    last_uses[operand].max(outermost.map_or(at, |&construct| structure.end(construct)));
            }),
        }
        match inst.op {
            Op::Loop => open.push(structure.construct(at)),
            Op::End => {
                open.pop_if(|construct| structure.end(*construct) == at);
            }
            _ => {}
        }
    }

    let mut dying = vec![0_u32; body.len()];
    let (mut live, mut peak, mut outer_peaks, mut peaks) = (0_u32, 0, Vec::new(), FxHashMap::default());
    for ((at, inst), last_use) in body.entries().zip(last_uses.into_vec()) {
        let size = of_type(view.globals, inst.ty);
        dying[last_use.index()] = dying[last_use.index()].wrapping_add(size);
        live = live.wrapping_add(size).wrapping_sub(dying[at.index()]);
        match inst.op {
            Op::Loop => outer_peaks.push(std::mem::take(&mut peak)),
            Op::End if body[structure.construct(at)].op == Op::Loop => {
                peaks.insert(structure.construct(at), peak);
                peak = peak.max(outer_peaks.pop().unwrap_or(0));
            }
            Op::FunctionCall => peak = peak.max(live.saturating_add(CALL)),
            _ => {}
        }
        peak = peak.max(live);
    }
    peaks
}
