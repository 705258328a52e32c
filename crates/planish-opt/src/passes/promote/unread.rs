//! Finds the value at a join of a register that nothing reads, for a debugger's sake.
//!
//! Such a register gets no `Param`, but often equals one that is there: Slang stores every value of a
//! variable a second time, in a twin that only its `DebugDeclare` names. So this notes the phi that the
//! register would have had, and afterwards looks for a value that is provably the same on every edge.

use std::ops::Range;

use planish_ir::{Code, Globals, Role, Subject, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::slots::NodeId;

/// How many values are tried for one phi, and how many edges are followed for each.
const MAX_CANDIDATES: usize = 32;
const MAX_EDGES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Held {
    Nothing,
    Value(Value),
    Phi(usize),
}

/// All of its positions are in the new body.
struct Phi {
    /// `None` until the walk reaches it.
    marker: Option<Value>,
    edges: SmallVec<[(Value, Held); 2]>,
    debug_records: Range<usize>,
}

pub struct Unread {
    /// What each register holds and, for each open construct, what its slots held on entry.
    held: Vec<Held>,
    saved: Vec<Held>,
    phis: Vec<Phi>,
    /// The phi of a slot at a marker of the old body.
    index: FxHashMap<(Value, NodeId), usize>,
}

impl Unread {
    pub fn new(slots: usize) -> Unread {
        Unread { held: vec![Held::Nothing; slots], saved: Vec::new(), phis: Vec::new(), index: FxHashMap::default() }
    }

    pub fn set(&mut self, slot: NodeId, value: Option<Value>) {
        self.held[slot] = value.map_or(Held::Nothing, Held::Value);
    }

    /// Passes a marker of a construct that changes these slots.
    pub fn pass(&mut self, role: Role, changed: &[NodeId]) {
        if role == Role::Opener {
            self.saved.extend(changed.iter().map(|&slot| self.held[slot]));
        }
        let entry = self.saved.len() - changed.len();
        changed.iter().zip(&self.saved[entry..]).for_each(|(&slot, &held)| self.held[slot] = held);
        if role == Role::End {
            self.saved.truncate(entry);
        }
    }

    fn phi(&mut self, old_marker: Value, slot: NodeId) -> usize {
        *self.index.entry((old_marker, slot)).or_insert_with(|| {
            self.phis.push(Phi { marker: None, edges: SmallVec::new(), debug_records: 0..0 });
            self.phis.len() - 1
        })
    }

    pub fn add_edge(&mut self, old_marker: Value, slot: NodeId, edge: Value) {
        let phi = self.phi(old_marker, slot);
        self.phis[phi].edges.push((edge, self.held[slot]));
    }

    /// From here on the slot holds its phi, of which these debug records speak.
    pub fn join(&mut self, old_marker: Value, slot: NodeId, marker: Value, debug_records: Range<usize>) {
        let phi = self.phi(old_marker, slot);
        (self.phis[phi].marker, self.phis[phi].debug_records) = (Some(marker), debug_records);
        self.held[slot] = Held::Phi(phi);
    }

    pub fn resolve(&self, globals: &Globals, body: &mut Code) {
        for (index, phi) in self.phis.iter().enumerate().filter(|(_, phi)| !phi.debug_records.is_empty()) {
            let first =
                phi.edges.first().and_then(|&(_, held)| if let Held::Value(value) = held { Some(value) } else { None });
            let Some(marker) = phi.marker else { continue };
            let params = marker.next().until(body.end()).take_while(|&at| body.role(at) == Role::Param);
            let mut candidates = first.into_iter().chain(params).take(MAX_CANDIDATES);
            if let Some(value) = candidates.find(|&value| self.is_same(globals, body, index, value)) {
                body.debug_records[phi.debug_records.clone()]
                    .iter_mut()
                    .for_each(|each| each.subject = Subject::Value(value));
            }
        }
    }

    /// By induction: a pair that is being checked may be assumed where it comes round again.
    fn is_same(&self, globals: &Globals, body: &Code, phi: usize, value: Value) -> bool {
        let mut pairs: SmallVec<[(Held, Value); 16]> = SmallVec::from_elem((Held::Phi(phi), value), 1);
        let (mut checked, mut edges) = (0, 0);
        while let Some(&(held, value)) = pairs.get(checked) {
            checked += 1;
            let phi = match held {
                Held::Nothing if globals.is_undef(value) => continue,
                Held::Value(held) if held == value => continue,
                Held::Phi(phi) => &self.phis[phi],
                _ => return false,
            };
            edges += phi.edges.len();
            if edges > MAX_EDGES || phi.edges.is_empty() {
                return false;
            }
            let is_its_param = |&marker: &Value| {
                value.is_local()
                    && value > marker
                    && marker.next().until(value.next()).rev().all(|at| body.role(at) == Role::Param)
            };
            let position = phi.marker.filter(is_its_param).map(|marker| value.index() - marker.index() - 1);
            for &(edge, held) in &phi.edges {
                let arguments = if body.role(edge) == Role::Jump { body.arguments(edge) } else { body.values(edge) };
                let pair = (held, position.map_or(value, |position| arguments[position]));
                if !pairs.contains(&pair) {
                    pairs.push(pair);
                }
            }
        }
        true
    }
}
