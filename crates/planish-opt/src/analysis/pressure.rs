//! About how many scalars are alive at once within each loop.

use planish_ir::{Op, Role, Structure, Value, View};
use rustc_hash::FxHashMap;

/// What a call is taken to need. Drivers inline it, and it was too large for us to.
const CALL: u32 = 32;

/// The registers that a value takes. A pointer is folded into its accesses.
#[inline]
pub fn scalars(view: View, value: Value) -> u32 {
    let ty = view.ty(value);
    if view.globals.is_first_class(ty) { view.globals.leaves(ty).min(1 << 10) } else { 0 }
}

/// The peak for each loop. A value counts from its definition to its last use, or to the end of the
/// outermost loop that uses it but does not define it.
pub fn of_loops(view: View, structure: &Structure) -> FxHashMap<Value, u32> {
    let body = view.body;
    let mut last_uses: Vec<Value> = body.iter().collect();
    let mut open: Vec<Value> = Vec::new();
    for at in body.iter() {
        for operand in body.values(at).iter().filter(|operand| operand.is_local()) {
            let outermost = open.get(open.partition_point(|construct| construct < operand));
            last_uses[operand.index()] =
                last_uses[operand.index()].max(outermost.map_or(at, |&construct| structure.end(construct)));
        }
        match body[at].op {
            Op::Loop => open.push(at),
            Op::End => drop(open.pop_if(|construct| structure.end(*construct) == at)),
            _ => {}
        }
    }

    let mut dying = vec![0; body.len()];
    let (mut live, mut peak, mut outer_peaks, mut peaks) = (0_u32, 0, Vec::new(), FxHashMap::default());
    for at in body.iter() {
        match body.role(at) {
            Role::Opener if body[at].op == Op::Loop => outer_peaks.push(std::mem::take(&mut peak)),
            Role::End if body[structure.construct(at)].op == Op::Loop => {
                peaks.insert(structure.construct(at), peak);
                peak = peak.max(outer_peaks.pop().unwrap_or(0));
            }
            _ => {}
        }
        let size = scalars(view, at);
        dying[last_uses[at.index()].index()] += u64::from(size);
        live = live.wrapping_add(size).wrapping_sub(dying[at.index()] as u32);
        peak = peak.max(live.saturating_add(if body[at].op == Op::FunctionCall { CALL } else { 0 }));
    }
    peaks
}
