//! Makes each array of arrays of descriptors one array, on the same binding. Vulkan has no other kind.
//!
//! ```text
//! @t: array<array<image, 3>, 2>; AccessChain @t i j          @t: array<image, 6>; AccessChain @t (i * 3 + j)
//! ```

use planish_ir::{Editor, Globals, Inst, Module, Op, Shape, Type, Value, Values, View};
use planish_spec::StorageClass;
use rustc_hash::FxHashMap;

use crate::changes::ChangeError;
use crate::changes::descriptor_paths::{Replacement, refusal, replace};

/// For each old variable, the new one and the lengths of the inner arrays.
struct Flattened(FxHashMap<Value, (Value, Vec<u32>)>);

pub fn flatten(module: &mut Module) -> Result<(), ChangeError> {
    let globals = &mut module.globals;
    let (mut roots, mut flattened) = (Vec::new(), Flattened(FxHashMap::default()));
    for root in globals.iter() {
        let Some((outer, class)) = nested_array(globals, root) else { continue };
        let flat =
            flat_type(globals, outer).ok_or_else(|| refusal(globals, root, "has lengths that cannot be multiplied"))?;
        let inst = Inst::new(Op::Variable, globals.pointer_type(class, flat.0));
        let variable =
            globals.declare(inst.decorated(globals[root].decorations).at(globals[root].origin), &[], &[class]);
        flattened.0.insert(root, (variable, flat.1));
        roots.push(root);
    }
    if roots.is_empty() { Ok(()) } else { replace(module, &roots, &mut flattened) }
}

/// The type and storage class of a variable that is an array of arrays of descriptors.
fn nested_array(globals: &Globals, global: Value) -> Option<(Type, u32)> {
    let Shape::Pointer { class, pointee } = globals.shape(globals[global].ty) else { return None };
    let Shape::Array { element, .. } = globals.shape(pointee) else { return None };
    let holds_descriptors = matches!(class, StorageClass::Uniform | StorageClass::StorageBuffer)
        || (class == StorageClass::UniformConstant && globals.has_handle(element));
    (globals[global].op == Op::Variable && holds_descriptors && Flattened::is_group(globals, element))
        .then_some((pointee, class))
}

/// The flat array, and the lengths of the inner arrays that it replaces.
fn flat_type(globals: &mut Globals, outer: Type) -> Option<(Type, Vec<u32>)> {
    let (mut element, mut lengths) = (globals.member_type(outer, 0)?, Vec::new());
    while let Shape::Array { element: inner, len } = globals.shape(element) {
        lengths.push(len?);
        element = inner;
    }
    if globals[outer.0].op == Op::TypeRuntimeArray {
        return Some((globals.intern_type(Op::TypeRuntimeArray, &[element.0], &[]), lengths));
    }
    let total = lengths.iter().try_fold(globals.member_count(outer)?, |total, &len| total.checked_mul(len))?;
    let total = globals.u32_constant(total);
    Some((globals.intern_type(Op::TypeArray, &[element.0, total], &[]), lengths))
}

impl Replacement for Flattened {
    fn is_group(globals: &Globals, ty: Type) -> bool {
        matches!(globals.shape(ty), Shape::Array { .. })
    }

    fn locate(
        &mut self,
        globals: &mut Globals,
        editor: &mut Editor,
        at: Value,
        root: Value,
        path: &[Value],
    ) -> Result<Values, ChangeError> {
        let (variable, lengths) = &self.0[&root];
        let word = globals.int_type(32, false);
        let mut compute = |globals: &mut Globals, op: Op, operands: &[Value]| {
            let inst = Inst::new(op, word);
            if op == Op::SConvert && globals.int_width(View::new(globals, editor).ty(operands[0])) == Some(32) {
                return operands[0];
            }
            let is_known = operands.iter().all(|&operand| globals.is_constant(operand));
            let folded = if is_known { globals.evaluate(inst, operands) } else { None };
            folded.unwrap_or_else(|| editor.insert(at, inst, operands, &[]))
        };
        let mut index = compute(globals, Op::SConvert, &path[..1]);
        for (&inner, &len) in path[1..].iter().zip(lengths) {
            let len = globals.u32_constant(len);
            let terms = [compute(globals, Op::IMul, &[index, len]), compute(globals, Op::SConvert, &[inner])];
            index = compute(globals, Op::IAdd, &terms);
        }
        Ok(Values::from_slice(&[*variable, index]))
    }

    fn variables(&self, root: Value) -> &[Value] {
        std::slice::from_ref(&self.0[&root].0)
    }
}
