//! Decides what becomes of each function's parameters and result.

use planish_ir::{Globals, Marks, Module, Op, ParamUse, PerFunction, Shape, Type, Value, Values, View};
use planish_spec::StorageClass;

use crate::analysis::calls::CallGraph;
use crate::analysis::use_counts;

/// With more pointers than this, a call is not checked for two that overlap.
const MAX_POINTERS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Kept,
    Unused,
    /// Every call passes this global.
    Constant(Value),
    /// The caller loads this type from the pointer, and stores it back afterwards if it is `written`.
    Copied {
        ty: Type,
        written: bool,
    },
}

#[derive(Clone)]
pub struct Signature {
    pub params: Vec<Fate>,
    pub keeps_result: bool,
}

impl Signature {
    /// The parameters whose values are returned, after the old result.
    pub fn outputs(&self) -> impl Iterator<Item = (usize, Type)> {
        self.params.iter().enumerate().filter_map(|(index, fate)| {
            if let Fate::Copied { ty, written: true } = *fate { Some((index, ty)) } else { None }
        })
    }
}

/// What all the calls to one function have in common.
#[derive(Clone, Default)]
struct Calls {
    /// For each parameter, the global that every call passes, if there is one.
    arguments: Option<Vec<Option<Value>>>,
    result_is_used: bool,
    may_overlap: bool,
    /// Which of its own parameters the function uses.
    uses: Vec<bool>,
}

/// The new signature of each function that is to have one.
pub fn plan(module: &Module, graph: &CallGraph) -> PerFunction<Option<Signature>> {
    let mut calls = PerFunction::<Calls>::new();
    for &index in &graph.order {
        let (view, uses) = (module.view(index), use_counts(&module.functions[index].body));
        calls[index].uses = view.body.function_params().map(|param| uses[param.index()] > 0).collect();
        for call in view.body.find_all(Op::FunctionCall) {
            if let Some(callee) = view.globals.as_function(view.values(call)[0]) {
                calls[callee].add(view, &view.values(call)[1..], uses[call.index()] > 0);
            }
        }
    }
    let mut signatures = PerFunction::new();
    for index in graph.internal() {
        signatures[index] = signature(module.view(index), module.functions[index].id, &calls[index]);
    }
    signatures
}

impl Calls {
    fn add(&mut self, view: View, arguments: &[Value], result_is_used: bool) {
        let common = self.arguments.get_or_insert_with(|| arguments.iter().copied().map(Some).collect());
        for (common, &argument) in common.iter_mut().zip(arguments) {
            *common = match *common {
                _ if argument.is_local() => None,
                Some(known) if known == argument || view.globals.is_undef(argument) => Some(known),
                Some(known) if view.globals.is_undef(known) => Some(argument),
                _ => None,
            };
        }
        self.result_is_used |= result_is_used;
        let is_local =
            |&&argument: &&Value| view.globals.storage_class(view.ty(argument)) == Some(StorageClass::Function);
        let roots: Values = arguments.iter().filter(is_local).map(|&pointer| view.place(pointer).root).collect();
        self.may_overlap |= roots.len() > MAX_POINTERS
            || roots.iter().filter(|&&root| view.op(root) != Op::Variable).count() > 1
            || roots.iter().enumerate().any(|(index, root)| roots[..index].contains(root))
            || (roots.len() > 1 && roots.iter().any(|&root| !matches!(view.op(root), Op::Variable | Op::Param)));
    }
}

fn signature(view: View, function: Value, calls: &Calls) -> Option<Signature> {
    let (globals, summary, arguments) = (view.globals, view.globals.summary(function)?, calls.arguments.as_ref()?);
    let returned = view.ty(function);
    let is_void = globals.shape(returned) == Shape::Void;
    let keeps_result = calls.result_is_used && !is_void;
    let is_plain =
        |ty: Type| globals.is_first_class(ty) && !globals.has_pointer(ty) && globals.shape(ty) != Shape::Cooperative;
    // Copies behave like the pointers if no two overlap, or none is written.
    let can_copy = !calls.may_overlap || summary.params.iter().all(|&uses| ParamUse::READ.contains(uses));
    let can_return_more = !keeps_result || is_plain(returned);
    let fate = |(param, &uses): (Value, &ParamUse)| {
        let written = uses.contains(ParamUse::WRITTEN);
        let is_local = globals.storage_class(view.ty(param)) == Some(StorageClass::Function);
        let copied = globals.pointee(view.ty(param)).filter(|&ty| is_local && is_plain(ty) && suits_value(globals, ty));
        match (arguments[param.index()], copied) {
            _ if !calls.uses[param.index()] => Fate::Unused,
            _ if view.marks(param).intersects(Marks::VOLATILE | Marks::NON_UNIFORM) => Fate::Kept,
            (Some(global), _) => Fate::Constant(global),
            (_, Some(ty)) if can_copy && !uses.contains(ParamUse::ESCAPED) && (!written || can_return_more) => {
                Fate::Copied { ty, written }
            }
            _ => Fate::Kept,
        }
    };
    let params: Vec<Fate> = view.body.function_params().zip(&summary.params).map(fate).collect();
    let is_same = params.iter().all(|&fate| fate == Fate::Kept) && (keeps_result || is_void);
    if is_same { None } else { Some(Signature { params, keeps_result }) }
}

/// Whether a type is small, and one that every language passes and returns by value. SPIRV-Cross gets the layout of a
/// matrix wrong when it passes one straight from a buffer, and HLSL and MSL cannot return an array.
fn suits_value(globals: &Globals, ty: Type) -> bool {
    let is_flat = |ty: Type| !globals.is_aggregate(ty) && !matches!(globals.shape(ty), Shape::Matrix { .. });
    match globals.shape(ty) {
        Shape::Struct => {
            !globals.is_large_aggregate(ty) && globals.values(ty.0).iter().all(|&member| is_flat(Type(member)))
        }
        _ => is_flat(ty),
    }
}
