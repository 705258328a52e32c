//! Moves resources from one descriptor set to another.

use planish_spec::{Decoration, Op};

use super::binary::declarations;

pub fn switch_descriptor_set(words: &[u32], from: u32, to: u32) -> Vec<u32> {
    let mut out = words.to_vec();
    for inst in declarations(words) {
        if matches!((inst.op, inst.operands), (Op::Decorate, &[_, Decoration::DescriptorSet, set]) if set == from) {
            out[inst.offset + 3] = to;
        }
    }
    out
}
