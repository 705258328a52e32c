//! Removes the `Cast`s that stand where the input's types did not match.
//!
//! One between two layouts becomes a conversion. DXC also gives every copy of an image the default format, and wraps
//! a buffer in a struct of another type on its way to the right one. Once the copies are promoted, the image's cast
//! meets an instruction that takes any format, and the buffer's meets its inverse. Any other must be dead.

use planish_ir::{Class, Code, Editor, Globals, Inst, Op, Type, Value, View};

use crate::passes::convert::Converter;

pub fn convert_layouts(globals: &Globals, body: &mut Code, room: &mut usize) -> bool {
    let casts: Vec<Value> = body.find_all(Op::Cast).collect();
    let mut editor = Editor::new(body);
    for cast in casts {
        let (&[source], ty) = (editor.values(cast), editor[cast].ty) else { continue };
        if let Some(converted) = (Converter { globals, editor: &mut editor, before: cast, room }).convert(source, ty) {
            editor.replace(cast, converted);
        }
    }
    editor.finish()
}

/// Lets each user of a cast take its source instead, if it can. Returns whether there was any.
pub fn fold(globals: &mut Globals, body: &mut Code) -> bool {
    if !body.contains_op(Op::Cast) {
        return false;
    }
    let mut editor = Editor::new(body);
    for at in editor.iter() {
        let (view, inst, mut operands) = (View::new(globals, &editor), editor[at], editor.operands(at));
        let Some(&cast) = operands.first() else { continue };
        let (Op::Cast, &[source]) = view.relaxed_definition(cast) else { continue };
        let (ty, offset) = (view.ty(source), view.literals(cast)[0]);
        operands[0] = source;
        match inst.op {
            Op::Cast if ty == inst.ty => editor.replace(at, source),
            Op::Cast => editor.set_values(at, &operands),
            _ if !differ_only_in_format(globals, ty, view.ty(cast)) => {}
            Op::CopyObject | Op::SampledImage => {
                let ty = if inst.op == Op::CopyObject {
                    ty
                } else {
                    globals.intern_type(Op::TypeSampledImage, &[ty.0], &[])
                };
                let uncast = editor.insert(at, inst.with_type(ty), &operands, &[]);
                let recast = editor.insert(at, Inst::new(Op::Cast, inst.ty), &[uncast], &[offset]);
                editor.replace(at, recast);
            }
            op if accesses_image(op) => editor.set_values(at, &operands),
            _ => {}
        }
    }
    editor.finish()
}

/// What to tell the user if a cast is left.
pub fn complaint(body: &Code) -> Option<String> {
    let offset = body.literals(body.find_all(Op::Cast).next()?)[0];
    Some(format!("word {offset}: the types of this instruction do not match, and the shader needs it"))
}

fn accesses_image(op: Op) -> bool {
    op == Op::ImageTexelPointer || Class::of(op).accesses_image()
}

fn differ_only_in_format(globals: &Globals, a: Type, b: Type) -> bool {
    /// Where the format is among the literals of an image type.
    const FORMAT: usize = 5;
    let all_but_format = |ty: Type| {
        let image = if globals[ty.0].op == Op::TypeSampledImage { globals.values(ty.0)[0] } else { ty.0 };
        (globals[image].op == Op::TypeImage)
            .then(|| (globals[ty.0].op, globals.values(image), &globals.literals(image)[..FORMAT]))
    };
    all_but_format(a).is_some_and(|kind| all_but_format(b) == Some(kind))
}
