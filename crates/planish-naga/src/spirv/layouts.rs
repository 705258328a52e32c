//! Gives workgroup memory types of its own. naga uses a buffer's types there, and Vulkan forbids their
//! offsets and strides. A composite is rebuilt, member by member, as it is loaded or stored.

use planish_spec::{Op, StorageClass};
use planish_spirv::edit::binary::{Instruction, Output, instructions};
use rustc_hash::FxHashMap;

use super::patch::Patch;

struct Types<'p, 'w> {
    patch: &'p mut Patch<'w>,
    /// The declarations of arrays, structs and constants.
    declared: FxHashMap<u32, Instruction<'w>>,
    /// The copy without a layout, of each type that has one.
    plain: FxHashMap<u32, u32>,
}

pub fn separate(patch: &mut Patch) {
    let words = patch.words;
    let mut types = Types { patch, declared: FxHashMap::default(), plain: FxHashMap::default() };
    // What each workgroup pointer to a composite, and each type of such a pointer, pointed to.
    let mut pointees: FxHashMap<u32, u32> = FxHashMap::default();
    for inst in instructions(words) {
        let mut out = Output(Vec::new());
        match (inst.op, inst.operands) {
            (Op::TypeArray | Op::TypeStruct, &[id, ..]) | (Op::Constant | Op::ConstantNull, &[_, id, ..]) => {
                types.declared.insert(id, inst);
            }
            (Op::TypePointer, &[id, StorageClass::Workgroup, pointee]) if types.declared.contains_key(&pointee) => {
                let plain = types.declare_plain(pointee, &mut out);
                out.push(Op::TypePointer, &[id, StorageClass::Workgroup, plain]);
                pointees.insert(id, pointee);
            }
            (Op::Variable | Op::AccessChain, &[ty, id, ..]) => pointees.extend(pointees.get(&ty).map(|&ty| (id, ty))),
            (Op::Load, &[ty, id, pointer]) if pointees.contains_key(&pointer) => {
                let loaded = types.patch.fresh();
                out.push(Op::Load, &[types.plain[&ty], loaded, pointer]);
                let rebuilt = types.rebuild(loaded, ty, false, &mut out);
                out.push(Op::CopyObject, &[ty, id, rebuilt]);
            }
            (Op::Store, &[pointer, value]) if pointees.contains_key(&pointer) => {
                let rebuilt = types.rebuild(value, pointees[&pointer], true, &mut out);
                out.push(Op::Store, &[pointer, rebuilt]);
            }
            _ => {}
        }
        if !out.0.is_empty() {
            *types.patch.replace(inst) = out;
        }
    }
}

// These recurse on the nesting of types, which naga limits.
impl Types<'_, '_> {
    fn declare_plain(&mut self, ty: u32, out: &mut Output) -> u32 {
        let Some(&inst) = self.declared.get(&ty).filter(|inst| inst.result_type().is_none()) else { return ty };
        if !self.plain.contains_key(&ty) {
            let id = self.patch.fresh();
            let parts = inst.operands[1..].iter().map(|&part| self.declare_plain(part, out));
            let operands: Vec<u32> = [id].into_iter().chain(parts).collect();
            out.push(inst.op, &operands);
            self.plain.insert(ty, id);
        }
        self.plain[&ty]
    }

    /// `value` as one of the plain copy of `ty`, or the other way round.
    fn rebuild(&mut self, value: u32, ty: u32, to_plain: bool, out: &mut Output) -> u32 {
        let Some(&plain) = self.plain.get(&ty) else { return value };
        let (id, declaration) = (self.patch.fresh(), self.declared[&ty]);
        if self.declared.get(&value).is_some_and(|value| value.op == Op::ConstantNull) {
            self.patch.postlude.push(Op::ConstantNull, &[plain, id]);
            return id;
        }
        let members = match (declaration.op, &declaration.operands[1..]) {
            (Op::TypeArray, &[element, len]) => vec![element; self.declared[&len].operands[2] as usize],
            (_, members) => members.to_vec(),
        };
        let mut operands = vec![if to_plain { plain } else { ty }, id];
        for (index, member) in (0..).zip(members) {
            let (part, from) = (self.patch.fresh(), self.plain.get(&member).filter(|_| !to_plain));
            out.push(Op::CompositeExtract, &[*from.unwrap_or(&member), part, value, index]);
            operands.push(self.rebuild(part, member, to_plain, out));
        }
        out.push(Op::CompositeConstruct, &operands);
        id
    }
}
