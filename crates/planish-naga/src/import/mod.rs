//! naga's IR to Planish's, for a module that will go back to naga.
//!
//! The result is never written as SPIR-V, and differs from it. An entry point has parameters and a result,
//! a buffer need not be a struct, and a texture is used without a load. Whatever SPIR-V lacks or defines
//! less fully than WGSL is a `Foreign` instruction: the passes know its effects and nothing else, so they
//! cannot rely on a division by zero or a long shift not happening, and it comes out as it went in.

mod body;
mod expressions;
mod foreign;
mod globals;

use naga::valid::{FunctionInfo, GlobalUse};
use naga::{BuiltIn, Expression, ShaderStage, TypeInner};
use planish_ir::{Code, Function, FunctionId, Functions, Globals, Inst, Module, Notes, Op, Value};
use planish_spec::binary::{Version, encode_string};
use planish_spec::{Capability, Decoration, ExecutionModel};

use crate::Source;
use crate::bridge::{Bridge, Entry};
use crate::error::{Result, lacks};
use crate::operands;
use globals::Importer;

impl Source {
    /// The module's IR, and what is needed to lower it again. Without `names`, no value has one.
    pub fn import(&self, names: bool) -> Result<(Module, Bridge)> {
        let source = &self.module;
        if let Some(feature) = exotic_feature(source) {
            return Err(lacks(feature));
        }
        let (mut directives, mut importer) = self.begin(names);
        importer.declare_all()?;
        let mut functions = Functions::new();
        for (handle, function) in source.functions.iter() {
            functions.push(importer.function(function, &self.info[handle], source.entry_points.is_empty())?);
        }
        if source.entry_points.is_empty() {
            importer.bridge.exports = functions.keys().collect();
        }
        for (index, entry) in source.entry_points.iter().enumerate() {
            let info = self.info.get_entry_point(index);
            let function = importer.function(&entry.function, info, false)?;
            let model = match entry.stage {
                ShaderStage::Vertex => ExecutionModel::Vertex,
                ShaderStage::Fragment => ExecutionModel::Fragment,
                _ => ExecutionModel::GLCompute,
            };
            let literals = [vec![model], encode_string(&entry.name)].concat();
            directives.push(Inst::untyped(Op::EntryPoint), &[function.id], &literals);
            importer.bridge.entries.push(describe_entry(source, entry, info, functions.next_key()));
            functions.push(function);
        }
        let mut module = Module { generator: 0, directives, globals: importer.globals, functions };
        module.refresh();
        debug_assert_eq!(planish_ir::verify(&module), Ok(()));
        Ok((module, importer.bridge))
    }

    /// A module that has only the overrides, as specialisation constants with their ids and names.
    pub fn overrides(&self) -> Module {
        let (directives, mut importer) = self.begin(true);
        importer.declare_overrides();
        Module { generator: 0, directives, globals: importer.globals, functions: Functions::new() }
    }

    fn begin(&self, names: bool) -> (Code, Importer<'_>) {
        let mut directives = Code::default();
        let is_narrow = |ty: &naga::Type| matches!(ty.inner.scalar(), Some(naga::Scalar::I16 | naga::Scalar::U16));
        let int16 = self.module.types.iter().any(|(_, ty)| is_narrow(ty)).then_some(Capability::Int16);
        for capability in [Capability::Shader, Capability::Float16].into_iter().chain(int16) {
            directives.push(Inst::untyped(Op::Capability), &[], &[capability]);
        }
        let mut notes = Notes::default();
        if has_invariant_output(&self.module) {
            // With one such decoration anywhere in the module, what a vertex shader returns counts as invariant.
            notes.decorations(|notes| {
                notes.add(Op::Decorate, &[], &[Decoration::Invariant]);
            });
        }
        let (globals, _) = Globals::new(Version::new(1, 5), &directives, Code::default(), notes);
        (directives, Importer::new(self, globals, names))
    }
}

impl Importer<'_> {
    fn function(&mut self, function: &naga::Function, info: &FunctionInfo, is_exported: bool) -> Result<Function> {
        let returned = match &function.result {
            Some(result) => self.value_type(result.ty),
            None => self.globals.void_type(),
        };
        let name = function.name.as_deref();
        let origin = if is_exported { self.named(name) } else { self.origin(name) };
        let mut inst = Inst::new(Op::Function, returned).at(origin);
        if is_exported {
            const EXPORT: u32 = 0;
            inst = inst.decorated(self.decorations(&[&[Decoration::LinkageAttributes, 0, EXPORT]]));
        }
        let id: Value = self.globals.declare(inst, &[], &[self.functions.len() as u32]);
        self.functions.push(id);
        Ok(Function { id, control: 0, body: body::import(self, function, info)? })
    }
}

fn describe_entry(source: &naga::Module, entry: &naga::EntryPoint, info: &FunctionInfo, function: FunctionId) -> Entry {
    let naga::Function { name, arguments, result, .. } = &entry.function;
    let (name, arguments, result) = (name.clone(), arguments.clone(), result.clone());
    let shell = naga::EntryPoint {
        name: entry.name.clone(),
        function: naga::Function { name, arguments, result, ..Default::default() },
        mesh_info: None,
        ..*entry
    };
    let used = source
        .global_variables
        .iter()
        .filter(|&(handle, it)| it.binding.is_some() && info[handle] != GlobalUse::empty());
    Entry { function, shell, resources: used.map(|(handle, _)| handle).collect(), interface: Vec::new() }
}

fn has_invariant_output(module: &naga::Module) -> bool {
    let results = module.entry_points.iter().filter_map(|entry| entry.function.result.as_ref());
    results
        .flat_map(|result| crate::types::bindings(module, result.ty, &result.binding))
        .any(|binding| *binding == naga::Binding::BuiltIn(BuiltIn::Position { invariant: true }))
}

/// Names any of wgpu's extensions that the module uses, and that neither the IR nor the printer has.
pub fn exotic_feature(module: &naga::Module) -> Option<&'static str> {
    let of_types = module.types.iter().find_map(|(_, ty)| match ty.inner {
        TypeInner::CooperativeMatrix { .. } => Some("cooperative matrices"),
        TypeInner::AccelerationStructure { .. } | TypeInner::RayQuery { .. } | TypeInner::HitObject => {
            Some("ray tracing")
        }
        _ => None,
    });
    let of_stages = module.entry_points.iter().find_map(|entry| match entry.stage {
        ShaderStage::Vertex | ShaderStage::Fragment | ShaderStage::Compute => None,
        ShaderStage::Task | ShaderStage::Mesh => Some("mesh shaders"),
        _ => Some("ray tracing"),
    });
    let mut expressions = operands::functions(module).flat_map(|function| function.expressions.iter());
    let of_loads = expressions.find_map(|(_, expression)| match expression {
        Expression::CooperativeLoad { .. } => Some("cooperative matrices"),
        _ => None,
    });
    of_types.or(of_stages).or(of_loads)
}
