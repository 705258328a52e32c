//! Moves resources from one descriptor set, or one binding, to another.

use planish_spec::{Decoration, Op};

use super::binary::{declarations, decorated};

pub fn switch_descriptor_set(words: &[u32], from: u32, to: u32) -> Vec<u32> {
    let mut out = words.to_vec();
    for inst in declarations(words) {
        if matches!((inst.op, inst.operands), (Op::Decorate, &[_, Decoration::DescriptorSet, set]) if set == from) {
            out[inst.offset + 3] = to;
        }
    }
    out
}

pub fn switch_binding(words: &[u32], set: u32, from: u32, to: u32) -> Vec<u32> {
    let mut out = words.to_vec();
    let sets = decorated(words, Decoration::DescriptorSet);
    for inst in declarations(words) {
        if let (Op::Decorate, &[variable, Decoration::Binding, binding]) = (inst.op, inst.operands)
            && (sets.get(&variable), binding) == (Some(&set), from)
        {
            out[inst.offset + 3] = to;
        }
    }
    out
}
