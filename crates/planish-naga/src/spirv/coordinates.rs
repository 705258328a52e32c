//! Repairs the clamp of a texel's unsigned coordinates, for which naga makes a vector of signed ones.

use planish_spec::Op;
use planish_spirv::edit::binary::declarations;
use rustc_hash::FxHashMap;

use super::patch::Patch;

pub fn repair(patch: &mut Patch) {
    // The component of each vector type, and the type and value of each constant.
    let (mut components, mut constants) = (FxHashMap::default(), FxHashMap::default());
    for inst in declarations(patch.words) {
        match (inst.op, inst.operands) {
            (Op::TypeVector, &[id, component, _]) => _ = components.insert(id, component),
            (Op::Constant, &[ty, id, value]) => _ = constants.insert(id, (ty, value)),
            (Op::ConstantComposite, &[ty, id, ref members @ ..]) => {
                if let (Some(&component), Some(&(own, value))) = (components.get(&ty), constants.get(&members[0]))
                    && component != own
                {
                    let member = patch.declare(Op::Constant, &[component, value]);
                    patch.replace(inst).push(inst.op, &[vec![ty, id], vec![member; members.len()]].concat());
                }
            }
            _ => {}
        }
    }
}
