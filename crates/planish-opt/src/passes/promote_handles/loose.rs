//! Finds the handles whose descriptor cannot be told from the code.

use planish_ir::{Function, Globals, Module, Op, Shape, Type, Value, View};
use planish_spec::StorageClass;

use crate::analysis::calls::CallGraph;

/// What the module's capabilities let be chosen at run time.
#[derive(Clone, Copy)]
pub struct Rules {
    pub variable_pointers: bool,
    bindless: bool,
}

impl Rules {
    pub fn of(module: &Module) -> Rules {
        let features = &module.globals.features;
        Rules { variable_pointers: features.variable_pointers, bindless: features.bindless_textures }
    }

    /// The rules, if some code keeps a handle in a variable against them. Most modules have no type for that.
    pub fn if_broken_by_variables(module: &Module, calls: &CallGraph) -> Option<Rules> {
        let (globals, strictest) = (&module.globals, Rules { variable_pointers: false, bindless: false });
        globals.iter().find(|&at| strictest.points_to_handle(globals, Type(at)))?;
        let rules = Rules::of(module);
        let mut views = calls.order.iter().map(|&index| module.view(index));
        views.any(|view| view.body.iter().any(|at| rules.accesses_variable(view, at))).then_some(rules)
    }

    fn restricts(self, globals: &Globals, ty: Type) -> bool {
        globals.has_handle(ty) && !if globals.has_pointer(ty) { self.variable_pointers } else { self.bindless }
    }

    #[inline]
    fn points_to_handle(self, globals: &Globals, ty: Type) -> bool {
        matches!(
            globals.shape(ty),
            Shape::Pointer { class: StorageClass::Function | StorageClass::Private, pointee } if self.restricts(globals, pointee)
        )
    }

    /// Whether a global is a variable that holds handles.
    pub fn is_variable(self, globals: &Globals, global: Value) -> bool {
        globals[global].op == Op::Variable && self.points_to_handle(globals, globals[global].ty)
    }

    fn accesses_variable(self, view: View, at: Value) -> bool {
        view.values(at).iter().any(|&operand| self.points_to_handle(view.globals, view.ty(operand)))
    }

    /// Whether an instruction keeps a handle in memory or in a composite, or chooses between handles.
    pub fn is_loose(self, view: View, at: Value) -> bool {
        match view.op(at) {
            Op::Param | Op::Select | Op::CompositeConstruct | Op::CompositeInsert => {
                self.restricts(view.globals, view.ty(at)) && at.index() >= view.body.function_params().len()
            }
            _ => self.accesses_variable(view, at),
        }
    }

    /// Whether a function returns a handle, or takes one in a way that Vulkan does not allow.
    pub fn forbids_signature(self, view: View, function: &Function) -> bool {
        let is_forbidden = |ty: Type| match view.globals.shape(ty) {
            Shape::Pointer { class: StorageClass::StorageBuffer, .. } => !self.variable_pointers,
            Shape::Pointer { class, .. } => class == StorageClass::Uniform || self.points_to_handle(view.globals, ty),
            Shape::Struct | Shape::Array { .. } => self.restricts(view.globals, ty),
            _ => false,
        };
        self.restricts(view.globals, view.ty(function.id))
            || function.params().any(|param| is_forbidden(view.ty(param)))
    }
}

/// What to tell the user of a loose instruction.
pub fn complaint(view: View, at: Value) -> String {
    let pointer = view.values(at).first().filter(|&&operand| view.globals.storage_class(view.ty(operand)).is_some());
    let holder = pointer.map_or(at, |&pointer| view.place(pointer).root);
    let name = view.globals.notes.describe(view.inst(holder).origin, "a value");
    format!("{name} holds an image, sampler or buffer that is chosen at run time, which Vulkan does not allow")
}
