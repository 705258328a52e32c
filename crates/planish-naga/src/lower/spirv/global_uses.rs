//! What the code does with each global variable, which naga's types must say and SPIR-V's need not.

use planish_ir::{Class, FunctionId, Module, Op, Shape, Type, Value, View};
use planish_spec::{Decoration, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

/// The struct members that lead from a variable to a part of it. Array indices are left out.
pub type Path = Vec<u32>;

#[derive(Default)]
pub struct GlobalUses {
    pub used: FxHashSet<Value>,
    /// The variables that a function other than an entry point uses.
    pub shared: FxHashSet<Value>,
    /// The buffers that are used other than by a load.
    pub changed: FxHashSet<Value>,
    pub atomics: FxHashMap<Value, FxHashSet<Path>>,
    /// The images and samplers of depth comparisons.
    pub compared: FxHashSet<Value>,
    /// The images of which more than the first component is read.
    pub read_as_colour: FxHashSet<Value>,
    /// The outputs that are set to 1, each with its member if only a member is set.
    pub set_to_one: FxHashSet<(Value, Option<u32>)>,
    /// Likewise, the outputs that are set to anything else.
    pub written: FxHashSet<(Value, Option<u32>)>,
    /// The stride of the arrays of each struct.
    pub strides: FxHashMap<Type, u32>,
}

impl GlobalUses {
    pub fn of(ir: &Module, functions: &[FunctionId]) -> GlobalUses {
        let (mut uses, globals) = (GlobalUses::default(), &ir.globals);
        let entries: FxHashSet<FunctionId> = ir.entry_points().collect();
        for &index in functions {
            let view = ir.view(index);
            for at in view.body.iter() {
                let variables = view.values(at).iter().filter(|it| !it.is_local() && globals[**it].op == Op::Variable);
                uses.used.extend(variables.clone());
                uses.shared.extend(variables.filter(|_| !entries.contains(&index)));
                uses.instruction(view, at);
            }
        }
        for array in globals.iter() {
            if let Shape::Array { element, .. } = globals.shape(Type(array))
                && let Some(&[stride]) = globals.decoration(array, Decoration::ArrayStride)
            {
                uses.strides.entry(element).and_modify(|min| *min = stride.min(*min)).or_insert(stride);
            }
        }
        uses
    }

    fn instruction(&mut self, view: View, at: Value) {
        let (op, values) = (view.op(at), view.values(at));
        if op != Op::CompositeExtract || view.literals(at) != [0] {
            let texels = values.iter().filter(|&&value| may_have_colours(view, value));
            self.read_as_colour.extend(texels.map(|&texel| root_of(view, view.values(texel)[0])));
        }
        if !matches!(op, Op::AccessChain | Op::InBoundsAccessChain | Op::Load | Op::ArrayLength) {
            for &value in values {
                let class = view.globals.storage_class(view.ty(value));
                if matches!(class, Some(StorageClass::Uniform | StorageClass::StorageBuffer)) {
                    self.changed.insert(path_of(view, value).0);
                }
            }
        }
        if Class::of(op) == Class::Atomic {
            let (root, path) = path_of(view, values[0]);
            self.atomics.entry(root).or_default().insert(path);
        } else if op.name().is_some_and(|name| super::is_image_operation(op) && name.contains("Dref")) {
            self.compared.extend(view.values(values[0]).iter().map(|&handle| root_of(view, handle)));
        } else if !matches!(op, Op::AccessChain | Op::InBoundsAccessChain | Op::Load) {
            // naga writes the default point size in every vertex shader, and WGSL has no other.
            let stores_one = op == Op::Store && view.globals.as_bits(values[1]) == Some(1f32.to_bits().into());
            for &output in
                values.iter().filter(|&&it| view.globals.storage_class(view.ty(it)) == Some(StorageClass::Output))
            {
                let (root, path) = path_of(view, output);
                let set = if stores_one { &mut self.set_to_one } else { &mut self.written };
                set.insert((root, path.first().copied()));
            }
        }
    }
}

fn may_have_colours(view: View, value: Value) -> bool {
    match view.op(value) {
        Op::ImageGather => view.values(value).get(2).and_then(|&component| view.globals.as_int(component)) != Some(0),
        Op::ImageSampleImplicitLod
        | Op::ImageSampleExplicitLod
        | Op::ImageSampleProjImplicitLod
        | Op::ImageSampleProjExplicitLod
        | Op::ImageFetch => view.globals.leaves(view.ty(value)) > 1,
        _ => false,
    }
}

/// The variable or parameter that a handle is loaded from.
pub fn root_of(view: View, mut handle: Value) -> Value {
    while matches!(
        view.op(handle),
        Op::Load | Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject | Op::Image | Op::SampledImage
    ) {
        handle = view.values(handle)[0];
    }
    handle
}

pub fn path_of(view: View, mut pointer: Value) -> (Value, Path) {
    let mut indices: Vec<Value> = Vec::new();
    while matches!(view.op(pointer), Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject) {
        indices.extend(view.values(pointer)[1..].iter().rev());
        pointer = view.values(pointer)[0];
    }
    let (globals, mut path) = (view.globals, Path::new());
    let mut ty = globals.pointee(view.ty(pointer)).unwrap_or(Type::NONE);
    for index in indices.into_iter().rev().map(|index| globals.as_int(index).unwrap_or(0) as u32) {
        if globals.shape(ty) == Shape::Struct {
            path.push(index);
        }
        ty = globals.member_type(ty, index).unwrap_or(Type::NONE);
    }
    (pointer, path)
}
