//! Makes an image and a sampler of each combined one, in variables, arrays and parameters.
//!
//! ```text
//! @map: sampled_image = Variable [Binding 1]         @map_image = Variable [Binding 1]
//!                                                    @map_sampler = Variable [Binding 1]
//! ImageSample (Load @map) uv                         ImageSample (SampledImage (Load @map_image) (Load @map_sampler)) uv
//! ```
//!
//! Both halves stay on the binding, as Vulkan allows and as `spirv-opt` leaves them. The cost is linear.

use planish_ir::opcodes::is_chain;
use planish_ir::{Editor, Globals, Inst, Module, Note, Op, Origin, Shape, Source, Type, Value, Values};
use planish_spec::binary::{decode_string, encode_string};
use rustc_hash::FxHashMap;

use super::ChangeError;

/// The image's and the sampler's.
type Halves<T> = [T; 2];

#[derive(Default)]
struct Splitter {
    /// For each type that is a combined image and sampler, or an array of them or a pointer to them.
    types: FxHashMap<Type, Halves<Type>>,
    variables: FxHashMap<Value, Halves<Value>>,
    locals: FxHashMap<Value, Halves<Value>>,
    /// How many the function had.
    parameters: usize,
}

pub fn run(module: &mut Module) -> Result<(), ChangeError> {
    let globals = &mut module.globals;
    let mut splitter = Splitter { types: split_types(globals), ..Splitter::default() };
    if splitter.types.is_empty() {
        return Ok(());
    }
    for global in globals.iter() {
        if globals[global].op == Op::Variable {
            splitter.split_variable(globals, global)?;
        }
    }
    for function in module.functions.values_mut() {
        splitter.parameters = function.params().len();
        let mut editor = Editor::new(&mut function.body);
        for at in editor.iter() {
            splitter.visit(globals, &mut editor, at)?;
        }
        editor.finish();
        splitter.locals.clear();
    }
    module.edit_interfaces(|variable, listed| match splitter.variables.get(&variable) {
        Some(halves) => listed.extend(halves),
        None => listed.push(variable),
    });
    splitter.variables.keys().for_each(|&variable| module.globals.retire(variable));
    // They name parameters by their positions.
    module.functions.values().for_each(|function| module.globals.set_summary(function.id, None));
    module.refresh();
    Ok(())
}

fn split_types(globals: &mut Globals) -> FxHashMap<Type, Halves<Type>> {
    let mut types: FxHashMap<Type, Halves<Type>> = FxHashMap::default();
    for global in globals.iter() {
        let (op, values) = (globals[global].op, Values::from_slice(globals.values(global)));
        let parts = values.first().and_then(|&first| types.get(&Type(first))).copied();
        let halves = match (op, parts) {
            (Op::TypeSampledImage, _) => [Type(values[0]), globals.intern_type(Op::TypeSampler, &[], &[])],
            (Op::TypeArray | Op::TypeRuntimeArray | Op::TypePointer, Some(parts)) => {
                let literals = globals.literals(global).to_vec();
                parts.map(|part| globals.intern_type(op, &[&[part.0], &values[1..]].concat(), &literals))
            }
            _ => continue,
        };
        types.insert(Type(global), halves);
    }
    types
}

/// Whether a struct, or an array of them or a pointer to them, has a combined image and sampler as a member.
fn is_member(globals: &Globals, types: &FxHashMap<Type, Halves<Type>>, mut ty: Type) -> bool {
    while let Shape::Pointer { pointee: part, .. } | Shape::Array { element: part, .. } = globals.shape(ty) {
        if !globals.has_handle(part) || globals.pointee(part).is_some() {
            return false;
        }
        ty = part;
    }
    globals.shape(ty) == Shape::Struct && globals.values(ty.0).iter().any(|&member| types.contains_key(&Type(member)))
}

fn renamed(globals: &mut Globals, origin: Origin, suffix: &str) -> Origin {
    let source = globals.notes.source(origin);
    let name = source.name.some().map_or(Note::NONE, |name| {
        let name = decode_string(globals.notes.get(name).2) + suffix;
        globals.notes.add(Op::Name, &[], &encode_string(name))
    });
    globals.notes.origin(Source { name, ..source })
}

impl Splitter {
    fn halves(&self, value: Value) -> Option<Halves<Value>> {
        if value.is_local() { self.locals.get(&value) } else { self.variables.get(&value) }.copied()
    }

    /// Copies of a declaration, one for each half.
    fn declarations(globals: &mut Globals, inst: Inst, [image, sampler]: Halves<Type>) -> Halves<Inst> {
        [(image, "_image"), (sampler, "_sampler")].map(|(ty, suffix)| {
            Inst::new(inst.op, ty).decorated(inst.decorations).at(renamed(globals, inst.origin, suffix))
        })
    }

    fn split_variable(&mut self, globals: &mut Globals, variable: Value) -> Result<(), ChangeError> {
        let (inst, class) = (globals[variable], globals.literals(variable)[0]);
        if let Some(&types) = self.types.get(&inst.ty) {
            let halves = Splitter::declarations(globals, inst, types).map(|half| globals.declare(half, &[], &[class]));
            self.variables.insert(variable, halves);
        } else if is_member(globals, &self.types, inst.ty) {
            let name = globals.notes.describe(inst.origin, "a variable");
            return Err(ChangeError(format!("{name} has a combined image and sampler in a struct")));
        }
        Ok(())
    }

    /// An instruction that gives a combined value becomes the image's, and a copy after it the sampler's.
    fn visit(&mut self, globals: &mut Globals, editor: &mut Editor, at: Value) -> Result<(), ChangeError> {
        // They are not resolved: the result of an `Image` is the same value as a combined one, and must not be taken for it.
        let (inst, operands) = (editor[at], Values::from_slice(editor.values(at)));
        let first = operands.first().and_then(|first| self.halves(*first));
        match (inst.op, self.types.get(&inst.ty).copied(), first) {
            (Op::Param, Some(types), _) if at.index() < self.parameters => {
                let [image, sampler] = Splitter::declarations(globals, inst, types);
                (editor.inst_mut(at).ty, editor.inst_mut(at).origin) = (image.ty, image.origin);
                self.locals.insert(at, [at, editor.insert(editor.next(at), sampler, &[], &[])]);
            }
            (Op::SampledImage, ..) => {}
            (op, Some(types), Some(halves))
                if is_chain(op) || matches!(op, Op::Load | Op::CopyObject | Op::CompositeExtract) =>
            {
                let literals = editor.literals(at).to_vec();
                let copy = Inst::new(op, types[1]).decorated(inst.decorations).at(inst.origin);
                let sampler = editor.insert(editor.next(at), copy, &[&halves[1..], &operands[1..]].concat(), &literals);
                editor.inst_mut(at).ty = types[0];
                editor.set_operand(at, 0, halves[0]);
                self.locals.insert(at, [at, sampler]);
            }
            (Op::CopyObject, Some(_), None) => {}
            (op, Some(_), _) => return Err(ChangeError(format!("a combined image and sampler comes from Op{op}"))),
            (Op::Image, _, Some([image, _])) => editor.replace(at, image),
            (Op::FunctionCall, ..) => {
                let mut arguments = Values::new();
                for &operand in &operands {
                    match (self.halves(operand), operand.is_local() && editor[operand].op == Op::SampledImage) {
                        (Some(halves), _) => arguments.extend(halves),
                        (None, true) => arguments.extend(editor.operands(operand)),
                        (None, false) => arguments.push(operand),
                    }
                }
                editor.set_values(at, &arguments);
            }
            _ => return self.combine_operands(globals, editor, at),
        }
        Ok(())
    }

    fn combine_operands(&mut self, globals: &mut Globals, editor: &mut Editor, at: Value) -> Result<(), ChangeError> {
        for (position, operand) in Values::from_slice(editor.values(at)).into_iter().enumerate() {
            let Some(halves) = self.halves(operand) else { continue };
            if !operand.is_local() || globals[editor[operand].ty.0].op != Op::TypeImage {
                return Err(ChangeError(format!("combined images and samplers are used whole by Op{}", editor[at].op)));
            }
            let ty = globals.intern_type(Op::TypeSampledImage, &[editor[operand].ty.0], &[]);
            let combined =
                editor.insert(at, Inst::new(Op::SampledImage, ty).decorated(editor[operand].decorations), &halves, &[]);
            editor.set_operand(at, position, combined);
        }
        Ok(())
    }
}
