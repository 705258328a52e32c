//! The decorations and memory operands of SPIR-V that lowering carries over, or that change nothing if they go.
//! Any other is refused by name.
//!
//! Lowering itself lists the opcodes, built-ins, image operands and execution modes that it knows, and `losses`
//! has what naga's writers then drop.

use planish_ir::{Decorations, FunctionId, Globals, Module, Op, Value};
use planish_spec::{Decoration as D, MemoryAccess, StorageClass};
use rustc_hash::FxHashSet;

use crate::error::{Result, lacks};
use crate::spirv_names::case_name;

#[rustfmt::skip]
const CARRIED: &[u32] = &[
    D::Binding, D::DescriptorSet, D::SpecId, D::NonWritable, D::NonReadable,
    D::Block, D::BufferBlock, D::Offset, D::ArrayStride, D::MatrixStride, D::RowMajor, D::ColMajor,
    // `lower::spirv::stages` refuses the values of these that it cannot carry.
    D::BuiltIn, D::Location, D::Component, D::Index, D::Flat, D::NoPerspective, D::Centroid, D::Sample, D::Invariant,
    // naga works it out again.
    D::NonUniform,
];

/// Promises and permissions, and notes for reflection.
#[rustfmt::skip]
const HINTS: &[u32] = &[
    D::RelaxedPrecision, D::Restrict, D::RestrictPointer, D::NoSignedWrap, D::NoUnsignedWrap, D::Uniform, D::UniformId,
    D::Alignment, D::GLSLShared, D::GLSLPacked, D::UserSemantic, D::UserTypeGOOGLE, D::CounterBuffer,
];

/// Refuses any other decoration or memory operand in the code that the entry points can reach.
pub fn check(ir: &Module, functions: &[FunctionId]) -> Result<()> {
    let globals = &ir.globals;
    let mut pending: Vec<Value> = Vec::new();
    for view in functions.iter().map(|&index| ir.view(index)) {
        for (at, inst) in view.body.entries() {
            check_decorations(globals, inst.decorations, &[]).map_err(lacks)?;
            check_memory_operands(inst.op, view.literals(at))?;
            pending.extend(view.values(at).iter().filter(|it| !it.is_local() && globals[**it].op == Op::Variable));
        }
    }
    let mut seen: FxHashSet<Value> = FxHashSet::default();
    for variable in pending {
        let (inst, class) = (&globals[variable], globals.literals(variable)[0]);
        let also: &[u32] = match class {
            StorageClass::Uniform | StorageClass::StorageBuffer => &[D::Coherent, D::Volatile],
            StorageClass::Workgroup => &[D::Coherent],
            _ => &[],
        };
        let mut parts = vec![inst.ty.0, variable];
        while let Some(part) = parts.pop() {
            if part != Value::NONE && seen.insert(part) {
                let name = || globals.notes.describe(inst.origin, "with no name");
                check_decorations(globals, globals[part].decorations, also)
                    .map_err(|it| lacks(format!("{it} ({})", name())))?;
                parts.extend(globals.values(part));
            }
        }
    }
    Ok(())
}

/// The error is the feature.
fn check_decorations(globals: &Globals, set: Decorations, also: &[u32]) -> std::result::Result<(), String> {
    for note in globals.notes.members(set) {
        let decoration = match globals.notes.get(note) {
            (Op::Decorate | Op::DecorateId | Op::DecorateString, _, &[decoration, ..]) => decoration,
            (Op::MemberDecorate | Op::MemberDecorateString, _, &[_, decoration, ..]) => decoration,
            _ => continue,
        };
        if ![CARRIED, HINTS, also].iter().any(|list| list.contains(&decoration)) {
            return Err(match decoration {
                D::NoContraction => "`precise` arithmetic".into(),
                D::Coherent | D::Volatile => "a coherent or volatile image or variable".into(),
                D::InputAttachmentIndex => "an input attachment".into(),
                _ => format!("the decoration {}", case_name(Op::Decorate, decoration)),
            });
        }
    }
    Ok(())
}

fn check_memory_operands(op: Op, literals: &[u32]) -> Result<()> {
    match (op, literals) {
        (Op::Load | Op::Store | Op::CopyMemory, &[mask, ..])
            if mask & !(MemoryAccess::Aligned | MemoryAccess::Nontemporal) != 0 =>
        {
            Err(lacks("a volatile or coherent access under the Vulkan memory model"))
        }
        _ => Ok(()),
    }
}
