//! Takes the amount of each shift modulo the width of what is shifted.

use planish_spec::Op;
use planish_spirv::edit::binary::instructions;
use rustc_hash::{FxHashMap, FxHashSet};

use super::patch::Patch;

pub fn mask(patch: &mut Patch) {
    // The width and the number of components of each integer type.
    let mut integers: FxHashMap<u32, (u32, u32)> = FxHashMap::default();
    let mut constants = FxHashSet::default();
    for inst in instructions(patch.words) {
        match (inst.op, inst.operands) {
            (Op::TypeInt, &[id, width, _]) => _ = integers.insert(id, (width, 1)),
            (Op::TypeVector, &[id, element, len]) => {
                integers.extend(integers.get(&element).map(|&(width, _)| (id, (width, len))));
            }
            // naga has checked that these are in range.
            (Op::Constant | Op::ConstantComposite | Op::ConstantNull, &[_, id, ..]) => _ = constants.insert(id),
            (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic, &[ty, id, shifted, amount])
                if !constants.contains(&amount) =>
            {
                let Some(&(width, len)) = integers.get(&ty) else { continue };
                let (mut amount_type, mut mask) = (patch.u32_type(), patch.u32_constant(width - 1));
                if len > 1 {
                    amount_type = patch.declare(Op::TypeVector, &[amount_type, len]);
                    let operands = [amount_type, mask, mask, mask, mask];
                    mask = patch.declare(Op::ConstantComposite, &operands[..=len as usize]);
                }
                let masked = patch.fresh();
                let replacement = patch.replace(inst);
                replacement.push(Op::BitwiseAnd, &[amount_type, masked, amount, mask]);
                replacement.push(inst.op, &[ty, id, shifted, masked]);
            }
            _ => {}
        }
    }
}
