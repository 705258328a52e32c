//! Finds which registers each construct changes.

use planish_ir::{Code, Construct, Structure, Value};

use super::slots::{Kind, NodeId, Slots};

/// Promotion is given up if jumps would carry more than this many values for each instruction.
const MAX_ARGUMENTS_PER_INSTRUCTION: usize = 64;
const ALWAYS_AFFORDABLE: usize = 1 << 16;

pub struct Joins {
    /// The slots of all constructs, and for each instruction where its own start.
    slots: Vec<NodeId>,
    starts: Vec<u32>,
}

impl Joins {
    pub fn of(body: &Code, structure: &Structure, slots: &Slots) -> Option<Joins> {
        let budget = ALWAYS_AFFORDABLE + body.len() * MAX_ARGUMENTS_PER_INSTRUCTION;
        let mut pairs: Vec<(Construct, NodeId)> = Vec::new();
        // A construct that began before this position has the slot already, or cannot see it.
        let mut listed: Vec<Value> = slots.nodes.iter().map(|node| slots.variables[node.variable].live_from).collect();
        let mut starts = vec![0; body.len() + 1];
        for &(at, node) in &slots.writes {
            for slot in slots.leaves(node).into_iter().filter(|&leaf| slots.nodes[leaf].kind == Kind::Register) {
                let since = std::mem::replace(&mut listed[slot], at);
                for construct in structure.ancestors(at).take_while(|&construct| since <= construct) {
                    pairs.push((construct, slot));
                    starts[construct.index()] += 1;
                }
            }
            if pairs.len() > budget {
                return None;
            }
        }

        // A counting sort by construct.
        let (mut total, mut arguments) = (0, 0);
        for (start, at) in starts.iter_mut().zip(body.iter().chain([body.end()])) {
            if *start != 0 {
                arguments += *start as usize * structure.exits(structure.construct(at)).count();
            }
            total += *start;
            *start = total;
        }
        let mut sorted = vec![0; pairs.len()];
        for &(construct, slot) in pairs.iter().rev() {
            starts[construct.index()] -= 1;
            sorted[starts[construct.index()] as usize] = slot;
        }
        (arguments <= budget).then_some(Joins { slots: sorted, starts })
    }

    /// The registers that were alive before a construct and are written within it.
    #[inline]
    pub fn changed(&self, construct: Construct) -> &[NodeId] {
        &self.slots[self.starts[construct.index()] as usize..self.starts[construct.index() + 1] as usize]
    }

    /// Those of them that can still be read after `marker`.
    #[inline]
    pub fn carried(&self, slots: &Slots, construct: Construct, marker: Value) -> impl Iterator<Item = NodeId> {
        self.changed(construct).iter().copied().filter(move |&slot| slots.is_read_after(slot, marker))
    }
}
