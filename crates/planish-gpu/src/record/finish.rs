//! The checks that need the whole kernel, and the module that it ends as.

use planish_ir::{Code, Function, FunctionId, Inst, Module, Op, PrimaryMap, Value, Values};
use planish_spec::binary::encode_string;
use planish_spec::{Capability, ExecutionMode, ExecutionModel, FunctionControl};

use super::MAIN;
use super::{Interface, Recorder, Site};
use crate::error::Result;

/// The addressing model and the memory model.
const LOGICAL_GLSL450: [u32; 2] = [0, 1];

/// A kernel as it was written.
#[derive(Clone, Debug)]
pub struct Recording {
    /// Its first function is the entry point.
    pub module: Module,
    /// The source of each instruction of each function.
    pub sites: PrimaryMap<FunctionId, Vec<Site>>,
    pub interface: Interface,
    /// Where it was built.
    pub site: Site,
}

impl Recorder {
    pub(super) fn finish(mut self, site: Site) -> Result<Recording> {
        if let Some(mistake) = self.mistake.take() {
            return Err(mistake);
        }
        if let (Some(write), Some(_)) = (self.frames[MAIN].write, self.interface.grid) {
            let cause = "a buffer is written outside the grid, where every invocation would do it";
            return self.fail_at(write, cause, "move it inside, under `if_(i.eq(0), ..)` if it is to happen once");
        }
        self.site = site;
        let entry = self.close_function("main", &[], MAIN);
        let directives = self.directives(entry);
        let (mut functions, mut sites) = (PrimaryMap::new(), PrimaryMap::new());
        for frame in Vec::from(self.frames) {
            let control = if functions.is_empty() { 0 } else { FunctionControl::DontInline };
            functions.push(Function { id: frame.id.unwrap_or(entry), control, body: frame.builder.body });
            sites.push(frame.sites);
        }
        let module = Module { generator: 0, directives, globals: self.globals, functions };
        Ok(Recording { module, sites, interface: self.interface, site })
    }

    fn directives(&self, entry: Value) -> Code {
        let mut directives = Code::default();
        let mut add = |op, values: &[Value], literals: &[u32]| {
            directives.push(Inst::untyped(op), values, literals);
        };
        add(Op::Capability, &[], &[Capability::Shader]);
        for &capability in self.interface.features.iter().flat_map(|&(feature, _)| feature.capabilities()) {
            add(Op::Capability, &[], &[capability]);
        }
        add(Op::MemoryModel, &[], &LOGICAL_GLSL450);
        let listed: Values = [entry].into_iter().chain(self.built_ins.values().copied()).collect();
        add(Op::EntryPoint, &listed, &[&[ExecutionModel::GLCompute], &encode_string("main")[..]].concat());
        let size = self.interface.grid.map_or(1, |grid| grid.workgroup_size);
        add(Op::ExecutionMode, &[entry], &[ExecutionMode::LocalSize, size, 1, 1]);
        directives
    }
}
