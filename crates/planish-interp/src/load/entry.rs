//! Entry points and their execution modes: where loading starts and ends.

use std::sync::Mutex;

use planish_spec::binary::{decode_string, string_bytes};
use planish_spec::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Op};

use super::{Inst, Loader, Module, Result};
use crate::error::{malformed, unsupported};
use crate::interface::case_name;
use crate::{EntryPoint, Interface, LoadError, MAX_INVOCATIONS, Outline, Program, Setup, Stage};

impl Outline {
    /// # Errors
    /// If the words, in the host's byte order, are not a module.
    pub fn of(words: &[u32]) -> Result<Outline, LoadError> {
        outline(words)
    }
}

impl Program {
    /// Loads a module, whose words are in the host's byte order.
    ///
    /// # Errors
    /// If it is malformed, or the entry point uses something that the interpreter lacks.
    pub fn new(words: &[u32], setup: &Setup) -> Result<Program, LoadError> {
        program(words, setup)
    }
}

fn outline(words: &[u32]) -> Result<Outline> {
    let (module, setup) = (Module::decode(words)?, Setup::default());
    let mut loader = Loader::new(&module, &setup);
    let mut constants = Vec::new();
    for inst in &module.globals {
        match inst.op {
            // One that fails is an error for the entry points that use it.
            Op::TypeBool | Op::TypeInt | Op::TypeFloat => {
                let _ = loader.declare_type(inst);
            }
            _ => constants.extend(loader.spec_constant(inst).ok().flatten()),
        }
    }
    Ok(Outline { entry_points: module.entry_points.iter().map(entry_point).collect::<Result<_>>()?, constants })
}

fn entry_point(inst: &Inst<'_>) -> Result<EntryPoint> {
    let stage = match inst.word(0).map_err(|error| inst.blame(error))? {
        ExecutionModel::GLCompute => Stage::Compute,
        ExecutionModel::Vertex => Stage::Vertex,
        ExecutionModel::TessellationControl => Stage::TessellationControl,
        ExecutionModel::TessellationEvaluation => Stage::TessellationEvaluation,
        ExecutionModel::Geometry => Stage::Geometry,
        ExecutionModel::Fragment => Stage::Fragment,
        ExecutionModel::TaskEXT | ExecutionModel::TaskNV => Stage::Task,
        ExecutionModel::MeshEXT | ExecutionModel::MeshNV => Stage::Mesh,
        model @ (ExecutionModel::RayGenerationKHR
        | ExecutionModel::IntersectionKHR
        | ExecutionModel::AnyHitKHR
        | ExecutionModel::ClosestHitKHR
        | ExecutionModel::MissKHR
        | ExecutionModel::CallableKHR) => Stage::RayTracing(model),
        other => Stage::Other(other),
    };
    Ok(EntryPoint { name: decode_string(inst.rest(2)), stage })
}

fn program(words: &[u32], setup: &Setup) -> Result<Program> {
    let module = Module::decode(words)?;
    let Some(entry) = module.entry_points.get(setup.entry_point) else {
        return unsupported("a module without that entry point");
    };
    let entry_point = entry_point(entry)?;
    if let Stage::Other(model) = entry_point.stage {
        return unsupported(format!("{} shaders", case_name("ExecutionModel", model)));
    }
    if !setup.subgroup_size.is_power_of_two() || setup.subgroup_size > 128 {
        return unsupported(format!("subgroups of {} invocations", setup.subgroup_size));
    }

    let mut loader = Loader::new(&module, setup);
    let name_words = string_bytes(entry.rest(2)).count() / 4 + 1;
    (loader.stage, loader.interface_variables) = (entry_point.stage, entry.rest(2 + name_words));
    loader.needs.assembly.is_nv = matches!(entry.word(0)?, ExecutionModel::TaskNV | ExecutionModel::MeshNV);
    let function = entry.word(1)?;
    // An invocation's share of a matrix depends on the size of a workgroup, which may be declared after it.
    if module.globals.iter().any(|inst| matches!(inst.op, Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV)) {
        let mut scout = Loader { stage: loader.stage, ..Loader::new(&module, setup) };
        scout.declare_globals();
        loader.workgroup_invocations = scout.execution_modes(function)?.0.iter().product();
    }
    loader.declare_globals();
    let (workgroup_size, modes) = loader.execution_modes(function)?;
    loader.lower_functions(function)?;
    let (inputs, outputs) = loader.ports()?;

    let heaps = loader.heap_descriptors()?;
    let (descriptors, push_constants) = loader.variables.into_used(heaps);
    let code = loader.emit.code;
    let mut files = rustc_hash::FxHashMap::default();
    for origin in code.origins.iter().chain(code.blocks.iter().map(|block| &block.origin)) {
        if let Some(name) = module.strings.get(&origin.file) {
            files.entry(origin.file).or_insert_with(|| decode_string(name));
        }
    }
    let types = loader.types;
    Ok(Program {
        code,
        interface: Interface {
            entry_point,
            workgroup_size,
            descriptors,
            push_constants,
            inputs,
            outputs,
            modes,
            types,
        },
        needs: loader.needs,
        subgroup_size: setup.subgroup_size,
        files,
        spare_registers: Mutex::new(None),
    })
}

impl Loader<'_> {
    /// The size of a workgroup, and the other modes.
    fn execution_modes(&mut self, function: u32) -> Result<([u32; 3], Vec<Vec<u32>>)> {
        let module = self.module;
        let (mut size, mut modes) = ([1; 3], Vec::new());
        for inst in module.modes.iter().filter(|inst| inst.operands.first() == Some(&function)) {
            match inst.word(1)? {
                ExecutionMode::LocalSize => size = [inst.word(2)?.into(), inst.word(3)?.into(), inst.word(4)?.into()],
                ExecutionMode::LocalSizeId => size = [self.known(inst, 2)?, self.known(inst, 3)?, self.known(inst, 4)?],
                mode @ ExecutionMode::FPFastMathDefault => {
                    let width = self.component(self.ty(inst.word(2)?)?)?.width();
                    modes.push(vec![mode, width, self.known(inst, 3)? as u32]);
                }
                mode if inst.op == Op::ExecutionModeId => {
                    let operands = (2..inst.operands.len()).map(|index| Ok(self.known(inst, index)? as u32));
                    modes.push([Ok(mode)].into_iter().chain(operands).collect::<Result<_>>()?);
                }
                _ => modes.push(inst.rest(1).to_vec()),
            }
        }
        modes.sort();
        modes.dedup();
        self.needs.has_quads = modes.iter().any(|mode| mode[0] == ExecutionMode::DerivativeGroupQuadsKHR);
        self.emit.modes = modes.iter().filter_map(|mode| mode[..].try_into().ok()).collect();

        // A constant with this built-in overrides the mode.
        let is_size = |inst: &&Inst<'_>| {
            inst.op != Op::Variable
                && module.decoration((inst.id, None), Decoration::BuiltIn) == Some(BuiltIn::WorkgroupSize)
        };
        if let Some(inst) = module.globals.iter().find(is_size) {
            let terms = self.value(inst.id)?.terms;
            match terms.iter().map(|&term| self.emit.known(term)).collect::<Vec<_>>()[..] {
                [Some(x), Some(y), Some(z)] => size = [x, y, z],
                _ => return malformed("the size of a workgroup is not three constants"),
            }
        }
        if !self.stage.is_dispatched() {
            size = [1; 3];
        }
        if let Some(invocations) = self.assembly_modes(&modes)? {
            size[0] = invocations.into();
        }
        if self.needs.has_quads && (size[0] | size[1]) % 2 != 0 {
            return malformed("a workgroup of quads has an odd width or height");
        }
        match size.iter().fold(1, |count: u64, &length| count.saturating_mul(length)) {
            0 => malformed("the size of a workgroup is zero"),
            count if count > MAX_INVOCATIONS as u64 => unsupported(format!("workgroups of {count} invocations")),
            _ => Ok((size.map(|length| length as u32), modes)),
        }
    }
}
