//! Tells a debugger where inlined code was called from.
//!
//! Each call becomes a `DebugInlinedAt`, which the scopes of the copied code then name. Code that was
//! already inlined into the callee has a chain of these, which is copied with the new one at its end.

use planish_ir::{Code, Globals, Inst, Note, Op, Origin, Source, Value, Values};
use rustc_hash::FxHashMap;

/// A chain that is copied keeps this many of its innermost calls, which bounds the cost of a copy.
const MAX_COPIED_CALLS: usize = 32;

/// A place in the new body where a callee's code starts or ends.
pub struct Boundary {
    instruction: Value,
    record: usize,
    /// Where the call was, if this is a start.
    call: Option<Origin>,
}

impl Boundary {
    pub fn at_end_of(out: &Code, call: Option<Origin>) -> Boundary {
        Boundary { instruction: out.end(), record: out.debug_records.len(), call }
    }
}

pub fn mark_inlined(globals: &mut Globals, out: &mut Code, boundaries: &[Boundary]) {
    let mut sites: Vec<Option<Site>> = Vec::new();
    for (from, to) in boundaries.iter().zip(&boundaries[1..]) {
        match from.call {
            Some(call) => {
                let mut call = globals.notes.source(call);
                if let Some(Some(outer)) = sites.last_mut() {
                    call.scope = outer.scope(globals, call.scope);
                }
                // A call with no scope of its own counts as made where its caller was called.
                let outer = || Some(Site::new(sites.last()?.as_ref()?.inlined_at));
                sites.push(declare_call(globals, call).map(Site::new).or_else(outer));
            }
            None => {
                sites.pop();
            }
        }
        let Some(Some(site)) = sites.last_mut() else { continue };
        let mut last = (Origin::NONE, Origin::NONE);
        for at in from.instruction.until(to.instruction) {
            if out[at].origin != last.0 {
                let source = globals.notes.source(out[at].origin);
                let scope = site.scope(globals, source.scope);
                last = (out[at].origin, globals.notes.origin(Source { scope, ..source }));
            }
            out[at].origin = last.1;
        }
        for record in &mut out.debug_records[from.record..to.record] {
            record.scope = site.scope(globals, record.scope);
        }
    }
}

/// The `DebugInlinedAt` for a call. Two calls on one line must not share one.
fn declare_call(globals: &mut Globals, call: Source) -> Option<Value> {
    let (op, scope @ [_, ..], _) = globals.notes.get(call.scope) else { return None };
    let (mut operands, void) = (Values::from_slice(scope), globals.void_type());
    let plain_line = globals.notes.get(call.line).2.first().copied().unwrap_or(0);
    if op == Op::ClDebugScope {
        return Some(globals.declare(Inst::new(Op::ClDebugInlinedAt, void), &operands, &[plain_line]));
    }
    let line = globals.notes.get(call.debug_line).1.get(1).copied();
    operands.insert(0, line.unwrap_or_else(|| globals.u32_constant(plain_line)));
    Some(globals.declare(Inst::new(Op::DebugInlinedAt, void), &operands, &[]))
}

/// One call, and what the callee's scopes and chains have become there.
struct Site {
    inlined_at: Value,
    scopes: FxHashMap<Note, Note>,
    chains: FxHashMap<Value, Value>,
}

impl Site {
    fn new(inlined_at: Value) -> Site {
        Site { inlined_at, scopes: FxHashMap::default(), chains: FxHashMap::default() }
    }

    fn scope(&mut self, globals: &mut Globals, old: Note) -> Note {
        if let Some(&new) = self.scopes.get(&old) {
            return new;
        }
        let (op, &[scope, ..], _) = globals.notes.get(old) else { return old };
        let chain = self.chain(globals, globals.inlined_at(old));
        let new = globals.notes.add(op, &[scope, chain], &[]);
        self.scopes.insert(old, new);
        new
    }

    fn chain(&mut self, globals: &mut Globals, innermost: Option<Value>) -> Value {
        let mut calls = Values::new();
        let mut outer = self.inlined_at;
        for call in globals.calls_from(innermost).take(MAX_COPIED_CALLS) {
            if let Some(&copied) = self.chains.get(&call) {
                outer = copied;
                break;
            }
            calls.push(call);
        }
        for &call in calls.iter().rev() {
            let own = globals.values(call).len() - usize::from(globals.outer_call(call).is_some());
            let operands: Values = globals.values(call)[..own].iter().copied().chain([outer]).collect();
            let literals = globals.literals(call).to_vec();
            outer = globals.declare(Inst::new(globals[call].op, globals[call].ty), &operands, &literals);
            self.chains.insert(call, outer);
        }
        outer
    }
}
