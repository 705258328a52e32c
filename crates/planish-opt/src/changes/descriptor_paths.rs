//! Replaces variables that are groups of descriptors, and the accesses that choose one from a group.

use planish_ir::opcodes::is_chain;
use planish_ir::{Decorations, Editor, Globals, Inst, Marks, Module, Op, Type, Value, Values, View};
use planish_spec::StorageClass;
use rustc_hash::FxHashMap;

use super::ChangeError;
use crate::analysis::calls::CallGraph;

/// Groups nested deeper than this are refused.
pub const MAX_LEVELS: usize = 64;

/// What takes the place of the groups.
pub trait Replacement {
    /// Whether a value of this type is several descriptors.
    fn is_group(globals: &Globals, ty: Type) -> bool;

    /// The base and the indices, if any, that now reach the descriptor at `path` in `root`. Code that
    /// computes them goes before `at`.
    fn locate(
        &mut self,
        globals: &mut Globals,
        editor: &mut Editor,
        at: Value,
        root: Value,
        path: &[Value],
    ) -> Result<Values, ChangeError>;

    /// The variables that stand for `root`.
    fn variables(&self, root: Value) -> &[Value];
}

/// A pointer to a group, or a group that has been loaded.
#[derive(Clone)]
struct Partial {
    root: Value,
    path: Values,
    ty: Type,
    is_non_uniform: bool,
}

/// Replaces `roots`, which are in order. The cost is linear.
pub fn replace<R: Replacement>(module: &mut Module, roots: &[Value], replacement: &mut R) -> Result<(), ChangeError> {
    for index in CallGraph::of(module).order {
        let mut editor = Editor::new(&mut module.functions[index].body);
        let mut partials = FxHashMap::default();
        for at in editor.iter() {
            visit(&mut module.globals, &mut editor, at, roots, &mut partials, replacement)?;
        }
        editor.finish();
    }
    module.edit_interfaces(|variable, listed| match roots.binary_search(&variable) {
        Ok(_) => listed.extend_from_slice(replacement.variables(variable)),
        Err(_) => listed.push(variable),
    });
    roots.iter().for_each(|&root| module.globals.retire(root));
    module.refresh();
    Ok(())
}

fn visit<R: Replacement>(
    globals: &mut Globals,
    editor: &mut Editor,
    at: Value,
    roots: &[Value],
    partials: &mut FxHashMap<Value, Partial>,
    replacement: &mut R,
) -> Result<(), ChangeError> {
    let partial_of = |(position, &operand): (usize, &Value)| {
        let partial = if operand.is_local() {
            partials.get(&operand)?.clone()
        } else {
            let ty = roots.binary_search(&operand).ok().and_then(|_| globals.pointee(globals[operand].ty))?;
            Partial { root: operand, path: Values::new(), ty, is_non_uniform: false }
        };
        Some((position, partial))
    };
    let Some((position, mut partial)) = editor.values(at).iter().enumerate().filter_map(partial_of).next_back() else {
        return Ok(());
    };
    let (inst, class) = (editor[at], globals.literals(partial.root)[0]);
    let indices: Values = match inst.op {
        _ if position != 0 => return Err(refusal(globals, partial.root, format_args!("is used whole by {}", inst.op))),
        op if is_chain(op) => Values::from_slice(&editor.values(at)[1..]),
        Op::CompositeExtract => editor.literals(at).iter().map(|&index| globals.u32_constant(index)).collect(),
        Op::CopyObject => Values::new(),
        // Nothing changes a handle, so its load can wait until one has been chosen.
        Op::Load if class == StorageClass::UniformConstant => Values::new(),
        op => return Err(refusal(globals, partial.root, format_args!("is used whole by {op}"))),
    };
    partial.is_non_uniform |= View::new(globals, editor).marks(at).contains(Marks::NON_UNIFORM);
    let mut rest = &indices[..];
    while R::is_group(globals, partial.ty) {
        let Some(&index) = rest.split_off_first() else {
            partials.insert(at, partial);
            editor.remove(at);
            return Ok(());
        };
        let member = globals.member_type(partial.ty, globals.as_int(index).unwrap_or(0) as u32);
        let member = member.filter(|_| partial.path.len() < MAX_LEVELS);
        partial.ty = member.ok_or_else(|| refusal(globals, partial.root, "is nested too deeply"))?;
        partial.path.push(index);
    }

    let mut operands = replacement.locate(globals, editor, at, partial.root, &partial.path)?;
    operands.extend_from_slice(rest);
    let is_loaded = inst.op == Op::CompositeExtract;
    let address = if let [variable] = operands[..] {
        variable
    } else {
        let decorations = if partial.is_non_uniform { Decorations::NON_UNIFORM } else { Decorations::NONE };
        let chain = match is_loaded {
            true => Inst::new(Op::AccessChain, globals.pointer_type(class, inst.ty)).decorated(decorations),
            false if inst.decorations == Decorations::NONE => inst.decorated(decorations),
            false => inst,
        };
        editor.insert(at, chain, &operands, &[])
    };
    match is_loaded {
        true => editor.rewrite(at, Op::Load, &[address], &[]),
        false if View::new(globals, editor).ty(address) == inst.ty => editor.replace(at, address),
        // The module has two equal pointer types.
        false => editor.rewrite(at, Op::AccessChain, &[address], &[]),
    }
    Ok(())
}

pub fn refusal(globals: &Globals, root: Value, cause: impl std::fmt::Display) -> ChangeError {
    ChangeError(format!("{} {cause}", globals.notes.describe(globals[root].origin, "a group of descriptors")))
}
