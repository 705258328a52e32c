//! A recorded kernel without its Rust types, and the code that each kind of device gets from it.

mod count;
mod loop_watch;
mod needs;

use std::sync::atomic::{AtomicU64, Ordering};

use planish::shader::{Output, Shader, Text, WgslOptions};
use planish::{Notice, Options};
use planish_ir::{Inst, Module, Op, Source};
use planish_spec::binary::encode_string;
use planish_spec::{Decoration, StorageClass};
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::record::{Recording, Site, Slot};
use count::Count;
pub use loop_watch::Watch;

/// The most workgroups along one axis that every device takes.
const MAX_GROUPS: u32 = 65_535;

/// Where a kernel finds its scalars and the lengths of its buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arguments {
    PushConstants,
    /// At the binding after the last buffer's.
    UniformBuffer,
}

#[derive(Debug)]
pub struct Program {
    /// Unique in the process.
    pub id: u64,
    pub name: String,
    pub buffers: Vec<Slot>,
    pub argument_words: usize,
    recording: Recording,
    count: Option<Count>,
}

impl Program {
    pub fn new(name: &str, recording: Recording) -> Result<Program> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let interface = &recording.interface;
        let program = Program {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            name: name.into(),
            buffers: interface.buffers.clone(),
            argument_words: interface.argument_words,
            count: interface.grid.map(|grid| Count::of(name, &recording, grid)).transpose()?,
            recording,
        };
        // Drivers are given the SPIR-V unchecked, and a user's own `Data` or `Values` could have misled the recorder.
        let module = program.recording.with_arguments(StorageClass::PushConstant);
        planish_ir::verify(&module).map_err(|error| program.cannot_compile(error))?;
        program.recording.check_barriers(name, &module)?;
        Ok(program)
    }

    pub fn cannot_launch(&self, cause: impl Into<String>) -> Error {
        Error::Launch { kernel: self.name.clone(), cause: cause.into() }
    }

    fn cannot_compile(&self, cause: impl ToString) -> Error {
        Error::Compile { kernel: self.name.clone(), cause: cause.to_string() }
    }

    /// How many workgroups a row of the launch has, and how many rows there are.
    pub fn groups(&self, arguments: &[u32]) -> Result<[u32; 2]> {
        let (Some(grid), Some(count)) = (self.recording.interface.grid, &self.count) else { return Ok([1, 1]) };
        let overflow = || self.cannot_launch(format!("the size of the grid at {} overflows", grid.site));
        let per_group = if grid.counts_groups { 1 } else { grid.workgroup_size };
        let groups = count.evaluate(arguments).ok_or_else(overflow)?.div_ceil(per_group);
        let rows = groups.div_ceil(MAX_GROUPS).max(1);
        let row = groups.div_ceil(rows);
        // The last row may run on past the count, and its indices must not wrap to zero.
        let fits = rows <= MAX_GROUPS && u64::from(row) * u64::from(rows) * u64::from(per_group) <= 1 << 32;
        if fits { Ok([row, rows]) } else { Err(overflow()) }
    }

    pub fn has_loop(&self) -> bool {
        self.recording.module.functions.values().any(|function| function.body.contains_op(Op::Loop))
    }

    fn module(&self, arguments: Arguments, watch: Option<Watch>) -> Module {
        let mut module = self.recording.with_arguments(match arguments {
            Arguments::PushConstants => StorageClass::PushConstant,
            Arguments::UniformBuffer => StorageClass::Uniform,
        });
        if let Some(watch) = watch {
            loop_watch::add(&mut module, watch);
        }
        module
    }

    fn optimized(&self, arguments: Arguments, watch: Option<Watch>) -> Result<Module> {
        let mut module = self.module(arguments, watch);
        self.make_coherent(&mut module);
        planish::ir::run(&mut module, &Options::default(), &mut |_| {}).map_err(|error| self.cannot_compile(error))?;
        Ok(module)
    }

    pub fn text(&self) -> String {
        match self.optimized(Arguments::PushConstants, None) {
            Ok(module) => planish_ir::text::print(&module),
            Err(error) => error.to_string(),
        }
    }

    /// In SPIR-V, a barrier makes writes visible only if their buffer is `Coherent`. WGSL needs no decoration.
    fn make_coherent(&self, module: &mut Module) {
        if !self.recording.interface.shares_buffers {
            return;
        }
        for variable in self.buffers.iter().filter(|slot| slot.writable).map(|slot| slot.variable) {
            let own = module.globals[variable].decorations;
            let decorations = module.globals.notes.decorations(|notes| {
                notes.add_from(own, |_, _| true);
                notes.add(Op::Decorate, &[], &[Decoration::Coherent]);
            });
            module.globals.set_decorations(variable, decorations);
        }
        module.refresh();
    }

    fn write(&self, module: Module) -> Result<Vec<u32>> {
        planish::ir::write(module, &Options::default()).map_err(|error| self.cannot_compile(error))
    }

    pub fn spirv(&self, arguments: Arguments, watch: Option<Watch>) -> Result<Vec<u32>> {
        self.write(self.optimized(arguments, watch)?)
    }

    fn wgsl_with_notices(&self, arguments: Arguments, watch: Option<Watch>, for_wgpu: bool) -> Result<Output<String>> {
        let mut style = WgslOptions::default();
        style.for_wgpu = for_wgpu;
        let shader = Shader::from_ir(self.module(arguments, watch)).with_wgsl_options(style);
        let output = shader.optimize_to_text(Text::Wgsl, &Options::default(), &mut |_| {});
        output.map_err(|error| self.cannot_compile(error))
    }

    /// For wgpu, which does not hold a shader to WGSL's rules on uniformity.
    pub fn wgsl(&self, arguments: Arguments, watch: Option<Watch>) -> Result<String> {
        self.wgsl_with_notices(arguments, watch, true).map(|output| output.code)
    }

    /// For browsers too, which do.
    pub fn strict_wgsl(&self, arguments: Arguments) -> Result<String> {
        let output = self.wgsl_with_notices(arguments, None, false)?;
        match output.notices.iter().find(|notice| !matches!(notice, Notice::OnlyWgpu { .. })) {
            Some(notice) => Err(self.cannot_compile(notice)),
            None => Ok(output.code),
        }
    }

    /// For the interpreter: unoptimised, with the Rust line of each instruction, and with no check to hide an index that
    /// is out of bounds. It takes push constants.
    pub fn for_reports(&self) -> Result<Vec<u32>> {
        let mut module = self.module(Arguments::PushConstants, None);
        self.make_coherent(&mut module);
        let Module { globals, functions, .. } = &mut module;
        for &(function, check) in &self.recording.interface.bounds_checks {
            functions[function].body.values_mut(check)[0] = globals.bool_constant(true);
        }
        let (mut files, mut origins) = (FxHashMap::default(), FxHashMap::default());
        let mut origin_of = |site: Site| {
            *origins.entry(site).or_insert_with(|| {
                let declare = || globals.declare(Inst::untyped(Op::String), &[], &encode_string(site.file()));
                let file = *files.entry(site.file()).or_insert_with(declare);
                let line = globals.notes.add(Op::Line, &[file], &[site.line(), site.column()]);
                globals.notes.origin(Source { line, ..Source::default() })
            })
        };
        for (function, sites) in functions.values_mut().zip(self.recording.sites.values()) {
            for (at, site) in function.body.iter().zip(sites) {
                function.body[at].origin = origin_of(site);
            }
        }
        self.write(module)
    }
}
