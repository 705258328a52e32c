//! Whether a value is dynamically uniform: the same in all the invocations that compute it together.

use planish_ir::opcodes::{is_chain, is_componentwise};
use planish_ir::{Memory, Op, Structure, Value, View};
use planish_spec::StorageClass;

/// How many instructions are looked at for one answer.
const MAX_VISITS: u32 = 32;

/// It knows constants, uniforms, the counters of loops, and arithmetic on those.
pub fn is_uniform(view: View, structure: &Structure, value: Value) -> bool {
    Search { view, structure, visits: MAX_VISITS, counters: Vec::new() }.is_uniform(value)
}

struct Search<'a> {
    view: View<'a>,
    structure: &'a Structure,
    visits: u32,
    /// The loop parameters that are assumed to be uniform, by induction on the trips.
    counters: Vec<Value>,
}

impl Search<'_> {
    fn is_uniform(&mut self, value: Value) -> bool {
        let view = self.view;
        if !value.is_local() || self.counters.contains(&value) {
            return true;
        }
        if self.visits == 0 {
            return false;
        }
        self.visits -= 1;
        let follows_operands = match view.op(value) {
            Op::Param => return self.is_uniform_counter(value),
            Op::Load => {
                let pointer = view.values(value)[0];
                let class = view.globals.storage_class(view.ty(pointer));
                view.place(pointer).memory == Memory::CONSTANT
                    && matches!(
                        class,
                        Some(StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant)
                    )
            }
            Op::CompositeExtract | Op::CopyLogical | Op::Bitcast | Op::ConvertFToU | Op::ConvertFToS => true,
            op => is_chain(op) || is_componentwise(op),
        };
        follows_operands && view.values(value).iter().all(|&operand| self.is_uniform(operand))
    }

    fn is_uniform_counter(&mut self, param: Value) -> bool {
        let (view, structure) = (self.view, self.structure);
        let Some((marker, index)) = structure.param_position(param) else { return false };
        self.counters.push(param);
        view.op(marker) == Op::Loop
            && structure.edges(view.body, marker).all(|(edge, first)| self.is_uniform(view.values(edge)[first + index]))
    }
}
