//! What a kernel takes from its launch and needs of its device, and the module that it ends as.

use planish_ir::{Code, Function, Inst, Module, Op, Type, Value, Values};
use planish_spec::binary::encode_string;
use planish_spec::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, FunctionControl, StorageClass};

use super::stored::decorate_offsets;
use super::{Length, Recorder, Site, uniformity};
use crate::data::{Kind, Layout};
use crate::error::{Error, Result};
use crate::kernel::Features;

/// The most invocations that any device puts in a workgroup.
const MOST_WORKGROUP_SIZE: u32 = 1024;
const MOST_ARGUMENT_WORDS: usize = 1024;
/// The addressing model and the memory model.
const LOGICAL_GLSL450: [u32; 2] = [0, 1];

/// A buffer that a kernel takes.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub writable: bool,
    pub stride: usize,
    pub variable: Value,
}

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// A value of the entry point: how many workgroups there are, or how many invocations.
    pub count: Value,
    pub counts_groups: bool,
    pub workgroup_size: u32,
    pub site: Site,
}

#[derive(Clone, Debug, Default)]
pub struct Interface {
    pub buffers: Vec<Slot>,
    /// The type and the first word of each scalar that a launch passes. The lengths of the buffers come last.
    pub arguments: Vec<(Type, usize)>,
    pub argument_words: usize,
    /// The `AccessChain`s into the block of arguments, each with its function and its member. They get their base and
    /// their type once it is known where a device keeps that block.
    pub argument_pointers: Vec<(usize, Value, usize)>,
    /// The `If`s that guard against indices that nobody meant, each with its function.
    pub bounds_checks: Vec<(usize, Value)>,
    /// With none, the kernel runs once.
    pub grid: Option<Grid>,
    /// Each feature, and where it is first needed.
    pub features: Vec<(Features, Site)>,
    /// For each workgroup array, the bytes that it and those before it take.
    pub workgroup_bytes: Vec<(u64, Site)>,
    /// Invocations read what others of their workgroup have written to a buffer.
    pub shares_buffers: bool,
}

impl Interface {
    pub fn check_workgroup_bytes(&self, kernel: &str, device: &str, limit: u64) -> Result<()> {
        let Some(&(bytes, site)) = self.workgroup_bytes.iter().find(|&&(bytes, _)| bytes > limit) else {
            return Ok(());
        };
        let cause = format!("workgroup memory comes to {bytes} bytes, and {device} has at most {limit}");
        Err(Error::mistake(kernel, site, cause, "use smaller arrays, or fewer: 16,384 bytes fit on every device"))
    }

    pub fn check_workgroup_size(&self, kernel: &str, device: &str, limit: u32) -> Result<()> {
        let Some(grid) = self.grid.filter(|grid| !(1..=limit).contains(&grid.workgroup_size)) else { return Ok(()) };
        let cause = format!("a workgroup has {} invocations, and {device} takes 1 to {limit}", grid.workgroup_size);
        Err(Error::mistake(kernel, grid.site, cause, "256 suits most devices"))
    }
}

/// A kernel as it was written.
#[derive(Clone, Debug)]
pub struct Recording {
    /// Its first function is the entry point.
    pub module: Module,
    /// The source of each instruction of each function.
    pub sites: Vec<Vec<Site>>,
    pub interface: Interface,
    /// Where it was built.
    pub site: Site,
}

/// How a scalar is passed to a launch. Not every device has 16-bit push constants, so an `f16` goes as its bits.
pub fn argument_kind(kind: Kind) -> Kind {
    if matches!(kind, Kind::Bool | Kind::F16) { Kind::U32 } else { kind }
}

impl Recorder {
    pub fn require(&mut self, feature: Features) {
        if !self.interface.features.iter().any(|&(known, _)| known == feature) {
            self.interface.features.push((feature, self.site));
        }
    }

    fn add_argument(&mut self, kind: Kind) -> usize {
        let (ty, words) = (self.scalar_type(kind), kind.size() / 4);
        let first = self.interface.argument_words.next_multiple_of(words);
        self.interface.arguments.push((ty, first));
        self.interface.argument_words = first + words;
        self.interface.arguments.len() - 1
    }

    fn load_argument(&mut self, member: usize) -> Value {
        let operands = [Value::NONE, self.globals.u32_constant(member as u32)];
        let pointer = self.emit(Op::AccessChain, Type::NONE, &operands, &[]);
        self.interface.argument_pointers.push((self.current, pointer, member));
        self.emit(Op::Load, self.interface.arguments[member].0, &[pointer], &[])
    }

    /// Declares a parameter that is passed by value.
    pub fn value_param(&mut self, layout: Layout) -> Value {
        let Layout::Scalar(kind) = layout else {
            return self.construct_with(layout, |r, member| r.value_param(layout.member(member)));
        };
        let member = self.add_argument(argument_kind(kind));
        let mut value = self.load_argument(member);
        if kind == Kind::F16 {
            let ty = self.ty(Layout::Vector(Kind::F32, 2));
            let pair = self.emit(Op::UnpackHalf2x16, ty, &[value], &[]);
            value = self.extract(pair, 0);
        }
        self.cast(value, kind)
    }

    /// Rust lends a buffer that is written to one parameter alone, so each is `Restrict`.
    pub fn buffer_param(&mut self, element: Layout, writable: bool) -> (Value, Length) {
        let binding = self.interface.buffers.len() as u32;
        let array = self.stored_array_type(element, None);
        let block = declare_block(&mut self.globals, &[(array, 0)]);
        let ty = self.globals.pointer_type(StorageClass::StorageBuffer, block);
        let decorations: [&[u32]; 4] = [
            &[Decoration::DescriptorSet, 0],
            &[Decoration::Binding, binding],
            &[Decoration::Restrict],
            &[Decoration::NonWritable],
        ];
        let inst = self.decorated(Inst::new(Op::Variable, ty), &decorations[..4 - usize::from(writable)]);
        let variable = self.globals.declare(inst, &[], &[StorageClass::StorageBuffer]);
        self.interface.buffers.push(Slot { writable, stride: element.stride(), variable });
        (variable, Length::Bound(binding))
    }

    /// Follows the last parameter. What the parameters need is blamed on `site`, where the kernel is built.
    pub fn begin_body(&mut self, site: Site) -> Result<()> {
        self.site = site;
        self.frames[0].sites.fill(site);
        self.interface.features.iter_mut().for_each(|(_, first_needed)| *first_needed = site);
        (0..self.interface.buffers.len()).for_each(|_| _ = self.add_argument(Kind::U32));
        if self.interface.argument_words > MOST_ARGUMENT_WORDS {
            let cause = format!("the arguments take more than {} bytes", 4 * MOST_ARGUMENT_WORDS);
            return self.fail(cause, "pass large values in a buffer");
        }
        self.load_lengths();
        Ok(())
    }

    pub(super) fn load_lengths(&mut self) {
        let end = self.interface.arguments.len();
        let members = end.saturating_sub(self.interface.buffers.len())..end;
        self.frame_mut().lengths = members.map(|member| self.load_argument(member)).collect();
    }

    pub fn built_in(&mut self, built_in: u32) -> Value {
        let is_vector = matches!(built_in, BuiltIn::WorkgroupId | BuiltIn::NumWorkgroups);
        let ty = self.ty(if is_vector { Layout::Vector(Kind::U32, 3) } else { Layout::Scalar(Kind::U32) });
        if !self.built_ins.contains_key(&built_in) {
            let pointer = self.globals.pointer_type(StorageClass::Input, ty);
            let inst = self.decorated(Inst::new(Op::Variable, pointer), &[&[Decoration::BuiltIn, built_in]]);
            self.built_ins.insert(built_in, self.globals.declare(inst, &[], &[StorageClass::Input]));
        }
        self.load(self.built_ins[&built_in])
    }

    pub fn open_grid(&mut self, count: Value, workgroup_size: u32, counts_groups: bool) -> Result<()> {
        if let Some(first) = self.interface.grid {
            let cause = format!("there is a second grid; the first is at {}", first.site);
            return self.fail(cause, "use `for_` for a loop within an invocation, and another kernel for another step");
        } else if self.current != 0 || !self.frame().constructs.is_empty() {
            return self.fail("the grid stands in a branch, a loop or a function", "move that inside the grid");
        }
        self.interface.grid = Some(Grid { count, counts_groups, workgroup_size, site: self.site });
        self.is_in_grid = true;
        self.interface.check_workgroup_size(&self.name, "any device", MOST_WORKGROUP_SIZE)
    }

    pub fn close_grid(&mut self) {
        self.is_in_grid = false;
    }

    /// `user` says what needs there to be whole workgroups.
    pub fn workgroup_size(&self, user: &str) -> Result<u32> {
        match self.interface.grid {
            Some(grid) if grid.counts_groups && self.is_in_grid => Ok(grid.workgroup_size),
            _ => self.fail(
                format!("{user} is used outside `for_each_group`"),
                "`for_each` runs only some invocations of its last workgroup: use `for_each_group`, and put this inside it",
            ),
        }
    }

    pub(super) fn note_write(&mut self) {
        if self.current != 0 || !self.is_in_grid {
            let site = self.site;
            self.frame_mut().write.get_or_insert(site);
        }
    }

    pub(super) fn finish(mut self, site: Site) -> Result<Recording> {
        self.mistake.take().map_or(Ok(()), Err)?;
        if let (Some(write), Some(_)) = (self.frames[0].write, self.interface.grid) {
            let cause = "a buffer is written outside the grid, where every invocation would do it";
            return self.fail_at(write, cause, "move it inside, under `if_(i.eq(0), ..)` if it is to happen once");
        }
        self.site = site;
        let entry = self.close_function("main", &[], 0);
        uniformity::check(&self)?;
        let directives = self.directives(entry);
        let (mut functions, mut sites) = (Vec::new(), Vec::new());
        for frame in self.frames {
            let control = if functions.is_empty() { 0 } else { FunctionControl::DontInline };
            functions.push(Function { id: frame.id.unwrap_or(entry), control, body: frame.body });
            sites.push(frame.sites);
        }
        let module = Module { generator: 0, directives, globals: self.globals, functions };
        Ok(Recording { module, sites, interface: self.interface, site })
    }

    fn directives(&self, entry: Value) -> Code {
        let mut directives = Code::default();
        let mut add = |op, values: &[Value], literals: &[u32]| _ = directives.push(Inst::untyped(op), values, literals);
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

/// The type of a buffer, given the type and the first word of each member.
fn declare_block(globals: &mut planish_ir::Globals, members: &[(Type, usize)]) -> Type {
    let decorations = globals.notes.decorations(|notes| {
        notes.add(Op::Decorate, &[], &[Decoration::Block]);
        decorate_offsets(notes, members.iter().map(|&(_, word)| 4 * word));
    });
    let types: Values = members.iter().map(|&(ty, _)| ty.0).collect();
    Type(globals.declare(Inst::untyped(Op::TypeStruct).decorated(decorations), &types, &[]))
}

impl Recording {
    /// The whole module, with its arguments in push constants, or in a uniform buffer that follows the others.
    pub fn with_arguments(&self, class: u32) -> Module {
        let (mut module, interface) = (self.module.clone(), &self.interface);
        let globals = &mut module.globals;
        if !interface.arguments.is_empty() {
            let block = declare_block(globals, &interface.arguments);
            let decorations = globals.notes.decorations(|notes| {
                if class == StorageClass::Uniform {
                    notes.add(Op::Decorate, &[], &[Decoration::DescriptorSet, 0]);
                    notes.add(Op::Decorate, &[], &[Decoration::Binding, interface.buffers.len() as u32]);
                }
            });
            let inst = Inst::new(Op::Variable, globals.pointer_type(class, block)).decorated(decorations);
            let variable = globals.declare(inst, &[], &[class]);
            for &(function, pointer, member) in &interface.argument_pointers {
                let body = &mut module.functions[function].body;
                body[pointer].ty = globals.pointer_type(class, interface.arguments[member].0);
                body.values_mut(pointer)[0] = variable;
            }
        }
        module.refresh();
        module
    }
}
