//! Does `RelaxedPrecision` float arithmetic in 16 bits, and removes every such decoration.
//!
//! ```text
//! a: f32 = FMul x 2.0 [RelaxedPrecision]          a: f16 = FMul (FConvert x) 2.0f16
//! Store p a                                       Store p (FConvert a)
//! ```
//!
//! The decoration allows this. What lacks it is narrowed only if that is exact: when it merely moves or
//! compares values that all have 16 bits by now. Memory, parameters and results keep their types. A value is
//! converted at most once, where it is defined, so the cost is linear.

use planish_ir::{
    Class, Code, Decorations, Editor, FunctionId, Globals, Inst, Marks, Module, Notes, Op, Role, Shape, Structure,
};
use planish_ir::{Type, Value, Values, View};
use planish_spec::{Capability, Decoration};
use rustc_hash::FxHashMap;

use crate::analysis::calls::CallGraph;

pub fn run(module: &mut Module) {
    let plan = |index: FunctionId| Some((index, narrowed(module.view(index)))).filter(|(_, plan)| plan.contains(&true));
    let plans: Vec<(FunctionId, Vec<bool>)> = CallGraph::of(module).order.into_iter().filter_map(plan).collect();
    if !plans.is_empty() && !module.has_capability(Capability::Float16) {
        module.directives.push(Inst::untyped(Op::Capability), &[], &[Capability::Float16]);
        module.refresh();
    }
    for (index, narrowed) in plans {
        convert(&mut module.globals, &mut module.functions[index].body, &narrowed);
    }
    remove_decorations(module);
}

/// For each instruction, whether it is to take and give 16-bit floats in place of 32-bit ones.
fn narrowed(view: View) -> Vec<bool> {
    let (body, structure) = (view.body, Structure::of(view.body));
    let is_float = |value: Value| is_single(view.globals, view.ty(value));
    let mut narrowed: Vec<bool> = Vec::with_capacity(body.len());
    for at in body.iter() {
        let (op, marks) = (view.op(at), view.marks(at));
        let is_relaxed = marks.contains(Marks::RELAXED);
        let is_exact = |operands: &[Value]| {
            let is_half = |value: &Value| value.is_local() && narrowed.get(value.index()) == Some(&true);
            let mut floats = operands.iter().filter(|&&value| is_float(value));
            floats.clone().any(is_half) && floats.all(|value| is_half(value) || view.globals.is_undef(*value))
        };
        let decision = match op {
            _ if marks.contains(Marks::OTHER) => false,
            _ if Class::of(op) == Class::FloatComparison => is_exact(view.values(at)),
            _ if !is_float(at) => false,
            Op::Param => structure.param_position(at).is_some_and(|(marker, index)| {
                let arguments = structure.edges(body, marker).map(|(edge, first)| body.values(edge)[first + index]);
                is_relaxed || is_exact(&arguments.collect::<Values>())
            }),
            Op::CompositeExtract if !is_float(view.values(at)[0]) => false,
            _ if moves_data(op) => is_relaxed || is_exact(view.values(at)),
            _ => is_relaxed && has_half_form(op),
        };
        narrowed.push(decision);
    }
    narrowed
}

/// Whether this is a scalar, vector or matrix of 32-bit floats.
fn is_single(globals: &Globals, ty: Type) -> bool {
    let column = if let Shape::Matrix { column, .. } = globals.shape(ty) { column } else { ty };
    globals.scalar_shape(column) == Shape::Float { width: 32 }
}

fn moves_data(op: Op) -> bool {
    Class::of(op) == Class::Composite || matches!(op, Op::CopyObject | Op::Transpose | Op::Select)
}

/// Derivatives, images, packing and interpolation take only 32 bits, and `FmaKHR` needs a feature for each width.
fn has_half_form(op: Op) -> bool {
    let is_arithmetic = matches!(Class::of(op), Class::Float | Class::FloatFunction | Class::LinearAlgebra);
    (is_arithmetic && op != Op::FmaKHR) || matches!(op, Op::ConvertSToF | Op::ConvertUToF)
}

fn convert(globals: &mut Globals, body: &mut Code, narrowed: &[bool]) {
    let structure = Structure::of(body);
    let mut places: Vec<Value> = body.iter().collect();
    for at in body.iter().rev().filter(|&at| body.role(at) == Role::Param) {
        places[at.index()] = places[at.next().index()];
    }
    let mut converter = Converter { globals, editor: Editor::new(body), places, converted: FxHashMap::default() };
    for at in converter.editor.iter().filter(|at| narrowed[at.index()]) {
        let ty = converter.editor[at].ty;
        if is_single(converter.globals, ty) {
            converter.editor.inst_mut(at).ty = with_width(converter.globals, ty, 16);
        }
    }
    for at in converter.editor.iter() {
        let destination = structure.destination(&converter.editor, at);
        for (position, operand) in Values::from_slice(converter.editor.values(at)).into_iter().enumerate() {
            let wants_half = match destination {
                Some((marker, first)) => position >= first && narrowed[marker.next().index() + position - first],
                None => narrowed[at.index()],
            };
            let ty = converter.ty(operand);
            let converted = match operand.is_local() && narrowed[operand.index()] {
                true if !wants_half && ty != with_width(converter.globals, ty, 32) => converter.converted(operand, 32),
                false if wants_half && is_single(converter.globals, ty) => converter.converted(operand, 16),
                _ => continue,
            };
            converter.editor.set_operand(at, position, converted);
        }
    }
    converter.editor.finish();
}

/// The same shape of floats of another width. Any other type is returned as it is.
fn with_width(globals: &mut Globals, ty: Type, width: u32) -> Type {
    match globals.shape(ty) {
        Shape::Float { .. } => globals.intern_type(Op::TypeFloat, &[], &[width]),
        Shape::Vector { element: part, len } | Shape::Matrix { column: part, len } => {
            let part = with_width(globals, part, width);
            globals.intern_type(globals[ty.0].op, &[part.0], &[len])
        }
        _ => ty,
    }
}

struct Converter<'a> {
    globals: &'a mut Globals,
    editor: Editor<'a>,
    /// For each position, the first instruction from there on that is not a `Param`.
    places: Vec<Value>,
    /// Each value at the width that it does not have.
    converted: FxHashMap<Value, Value>,
}

impl Converter<'_> {
    fn ty(&self, value: Value) -> Type {
        View::new(self.globals, &self.editor).ty(value)
    }

    fn converted(&mut self, value: Value, width: u32) -> Value {
        if let Some(&converted) = self.converted.get(&value) {
            return converted;
        }
        let before = self.places[if value.is_local() { value.next().index() } else { 0 }];
        let converted = self.convert(before, value, width);
        self.converted.insert(value, converted);
        converted
    }

    fn convert(&mut self, before: Value, value: Value, width: u32) -> Value {
        let own = self.ty(value);
        let ty = with_width(self.globals, own, width);
        if self.globals.is_undef(value) {
            return self.globals.undef(ty);
        }
        if let Shape::Matrix { len, .. } = self.globals.shape(own) {
            // `FConvert` takes no matrix.
            let convert_column = |index: u32| {
                let constant = self.globals.constant_member(value, index);
                let part =
                    constant.unwrap_or_else(|| self.editor.before(before).extract(self.globals, value, &[index]));
                self.convert(before, part, width)
            };
            let columns: Values = (0..len).map(convert_column).collect();
            return self.editor.before(before).construct(ty, &columns);
        }
        let inst = Inst::new(Op::FConvert, ty);
        let folded = if self.globals.is_constant(value) { self.globals.evaluate(inst, &[value]) } else { None };
        folded.unwrap_or_else(|| self.editor.insert(before, inst, &[value], &[]))
    }
}

fn remove_decorations(module: &mut Module) {
    let keep = |op: Op, literals: &[u32]| {
        !matches!(
            (op, literals),
            (Op::Decorate, [Decoration::RelaxedPrecision]) | (Op::MemberDecorate, [_, Decoration::RelaxedPrecision])
        )
    };
    let mut known: FxHashMap<Decorations, Decorations> = FxHashMap::default();
    let mut without =
        |notes: &mut Notes, set: Decorations| *known.entry(set).or_insert_with(|| notes.filtered(set, keep));
    let globals = &mut module.globals;
    for global in globals.iter() {
        let set = globals[global].decorations;
        let set = without(&mut globals.notes, set);
        globals.set_decorations(global, set);
    }
    for body in module.functions.values_mut().map(|function| &mut function.body) {
        for at in body.iter() {
            body[at].decorations = without(&mut globals.notes, body[at].decorations);
        }
    }
}
