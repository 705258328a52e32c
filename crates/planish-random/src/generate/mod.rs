//! Writes a program's words in one pass, from a sequence of choices.
//!
//! A program is well defined by construction, on every input: indices are in bounds, divisors are not zero,
//! loops end, floats are exact, nothing is read before it is written, and invocations touch one another's memory
//! only between barriers. Within that, the odds favour the shapes that passes rewrite, and the near misses that
//! they must leave alone. Nothing here uses Planish's IR, so it shares no fault with the reader or the writer.

mod accesses;
mod branches;
mod choosing;
mod composites;
mod cooperation;
mod copies;
mod expand;
mod expressions;
mod floats;
mod flow;
mod fuel;
mod functions;
mod handles;
mod hazards;
mod images;
mod loops;
mod module;
mod names;
mod places;
mod pointers;
mod resources;
mod stages;
mod statements;
#[rustfmt::skip] // A line holds a family of templates.
mod templates;
mod types;

use planish_spec::binary::Version;
use planish_spec::{Capability, ExecutionMode, ExecutionModel};

use self::flow::Context;
use self::functions::{Callee, Function};
use self::handles::PrivateHolders;
pub use self::images::{Descriptor, IMAGE_SIZE, TEXTURE_LEVELS};
use self::module::{Id, Module};
pub use self::module::{MAX_SPEC_COUNT, SPEC_DEFAULTS};
use self::names::Name;
use self::resources::Resources;
pub use self::resources::{ADDRESS_BINDING, ARRAY_BINDING, BUFFER_WORDS, MAX_INVOCATIONS};
use self::stages::Ports;
pub use self::stages::Stage;
pub use self::types::MIN_SPEC_LENGTH;
use self::types::{AGGREGATES, BOOL, INT, Scalar, Type, UINT};
use crate::Features;
use crate::choices::{Choices, Script};

pub struct Program {
    pub words: Vec<u32>,
    /// The choices that make it again.
    pub script: Script,
    pub needs: Needs,
}

/// How a program is to be run.
#[derive(Clone, Copy)]
pub struct Needs {
    pub stage: Stage,
    pub invocations: u32,
    pub has_images: bool,
    /// Whether bindings 0 and 1 are to be one buffer.
    pub overlaps: bool,
}

struct Generator {
    choices: Choices,
    /// How many repetitions of earlier choices are under way, one inside another.
    echoes: u32,
    module: Module,
    /// What is left of the instructions that the program should have.
    budget: i32,
    style: Style,
    resources: Resources,
    descriptors: Vec<(Descriptor, Id)>,
    ports: Option<Ports>,
    privates: Vec<Name>,
    private_holders: PrivateHolders,
    /// A function is `None` while it is being written, so there is no recursion.
    callees: Vec<Option<Callee>>,
    function: Function,
    context: Context,
}

/// What is chosen once for a whole program.
struct Style {
    features: Features,
    version: Version,
    stage: Stage,
    invocations: u32,
    /// The types of its variables. There are few, so that values often fit where others are wanted.
    palette: Vec<Type>,
    /// The percentage of its scalar variables that are SSA values with phis, and not memory.
    registers: u32,
    has_lines: bool,
}

/// The percentage of programs that use each feature, if they may.
const ODDS: [(Features, u32); 15] = [
    (Features::ALL_WIDTHS, 40),
    (Features::MIXED_SIGNS, 40),
    (Features::RARE_INSTRUCTIONS, 70),
    (Features::STRICT_FLOATS, 8),
    (Features::RARE_EXITS, 65),
    (Features::OUTLIVING_VALUES, 60),
    (Features::WRAPPING_LOOPS, 70),
    (Features::ALIASING, 35),
    (Features::OVERLAPPING_BINDINGS, 30),
    (Features::PUSH_CONSTANTS, 35),
    (Features::SPEC_CONSTANTS, 25),
    (Features::SHARED_MEMORY, 12),
    (Features::ATOMICS, 20),
    (Features::SUBGROUPS, 20),
    (Features::BUFFER_BLOCKS, 25),
];

/// The same for features that only the interpreter is asked to run, each with the minor version of SPIR-V that it
/// needs. Nothing is drawn for one that is not allowed, so these do not change the programs that drivers get.
const FURTHER_ODDS: [(Features, u32, u8); 13] = [
    (Features::IMAGES, 18, 0),
    (Features::PHYSICAL_POINTERS, 10, 5),
    (Features::VARIABLE_POINTERS, 10, 3),
    (Features::DESCRIPTOR_ARRAYS, 6, 3),
    (Features::MEMORY_MODEL, 10, 5),
    (Features::STORAGE_WIDTHS, 10, 5),
    (Features::FLOAT_CONTROLS, 4, 4),
    (Features::NAN_TESTS, 5, 0),
    (Features::UNREAD_STORES, 4, 0),
    (Features::FRAGMENT, 25, 0),
    (Features::VERTEX, 12, 0),
    (Features::DERIVATIVES, 50, 0),
    (Features::DEMOTE, 35, 6),
];

/// Numbers of instructions to aim for, each with its weight. Most faults show in a small program, and
/// the time that one takes grows with its size.
const BUDGETS: [(i32, u32); 5] = [(8, 580), (25, 330), (70, 77), (250, 12), (1000, 1)];

pub fn generate(choices: Choices, allowed: Features) -> Program {
    let mut generator = Generator {
        choices,
        echoes: 0,
        module: Module::default(),
        budget: 0,
        style: Style {
            features: allowed,
            version: Version::NEWEST,
            stage: Stage::Compute,
            invocations: 1,
            palette: vec![UINT],
            registers: 0,
            has_lines: false,
        },
        resources: Resources::default(),
        descriptors: Vec::new(),
        ports: None,
        privates: Vec::new(),
        private_holders: PrivateHolders::default(),
        callees: Vec::new(),
        function: Function::default(),
        context: Context::default(),
    };
    generator.span(Generator::choose_style);
    generator.span(Generator::plan_resources);
    let main = generator.entry_point();

    let Style { stage, invocations, version, .. } = generator.style;
    let (model, mut modes) = match stage {
        Stage::Compute => (ExecutionModel::GLCompute, vec![vec![ExecutionMode::LocalSize, invocations, 1, 1]]),
        Stage::Vertex => (ExecutionModel::Vertex, Vec::new()),
        Stage::Fragment => (ExecutionModel::Fragment, vec![vec![ExecutionMode::OriginUpperLeft]]),
    };
    modes.extend(generator.float_modes());
    generator.require_capabilities();
    let Generator { module, choices, resources, descriptors, .. } = generator;
    let (words, has_images) = (module.finish(version, model, main, &modes), !descriptors.is_empty());
    Program {
        words,
        script: choices.made,
        needs: Needs { stage, invocations, has_images, overlaps: resources.overlaps },
    }
}

impl Generator {
    fn has(&self, feature: Features) -> bool {
        self.style.features.contains(feature)
    }

    fn has_version(&self, minor: u8) -> bool {
        self.style.version >= Version::new(1, minor)
    }

    /// Those that follow from a feature, and not from an instruction or a type.
    fn require_capabilities(&mut self) {
        for (feature, capability) in [
            (Features::PHYSICAL_POINTERS, Capability::PhysicalStorageBufferAddresses),
            (Features::VARIABLE_POINTERS, Capability::VariablePointers),
            (Features::DESCRIPTOR_ARRAYS, Capability::StorageBufferArrayDynamicIndexing),
            (Features::MEMORY_MODEL, Capability::VulkanMemoryModel),
            (Features::STORAGE_WIDTHS, Capability::StorageBuffer8BitAccess),
            (Features::STORAGE_WIDTHS, Capability::StorageBuffer16BitAccess),
        ] {
            if self.has(feature) {
                self.module.require(capability);
            }
        }
    }

    fn choose_features(&mut self) {
        for (feature, percent) in ODDS {
            if !self.chance(percent) {
                self.style.features.remove(feature);
            }
        }
        for (feature, percent, _) in FURTHER_ODDS {
            if self.has(feature) && !self.chance(percent) {
                self.style.features.remove(feature);
            }
        }
        let of_compute = Features::SHARED_MEMORY | Features::UNREAD_STORES | Features::SUBGROUPS;
        let of_fragments = Features::FRAGMENT | Features::DERIVATIVES | Features::DEMOTE;
        let (stage, lacking) = match (self.has(Features::FRAGMENT), self.has(Features::VERTEX)) {
            _ if self.style.features.intersects(of_compute) => (Stage::Compute, of_fragments | Features::VERTEX),
            // What a helper's atomic operation returns is undefined.
            (true, _) if self.has(Features::DEMOTE) => (Stage::Fragment, Features::VERTEX | Features::ATOMICS),
            (true, _) => (Stage::Fragment, Features::VERTEX),
            (false, true) => (Stage::Vertex, of_fragments),
            (false, false) => (Stage::Compute, of_fragments),
        };
        self.style.stage = stage;
        self.style.features.remove(lacking);
    }

    fn choose_style(&mut self) {
        self.choose_features();
        let minor = match self.pick(&[5, 3, 4, 6]) {
            minor if self.has(Features::STRICT_FLOATS) => minor.max(4),
            _ if self.has(Features::BUFFER_BLOCKS) && !self.has(Features::SUBGROUPS) => 0,
            minor => minor,
        };
        let needed = FURTHER_ODDS.iter().filter(|&&(feature, ..)| self.has(feature)).map(|&(.., minor)| minor);
        self.style.version = Version::new(1, needed.fold(minor, u8::max));
        let fewest = if self.style.stage == Stage::Fragment { 4 } else { 1 };
        self.style.invocations = self.pick(&[fewest, 8, 8, 8, 8, MAX_INVOCATIONS]);
        self.style.registers = self.pick(&[100, 100, 100, 70, 50, 0, 0]);
        self.style.has_lines = self.chance(5);
        self.budget = BUDGETS[self.weighted(&BUDGETS.map(|(_, weight)| weight))].0;
        let further = if self.budget > 100 { 85 } else { 45 };
        self.list(
            |_, count| if count == 0 { 85 } else { further },
            |this| {
                let ty = this.new_type();
                this.style.palette.push(ty);
            },
        );
    }

    fn new_type(&mut self) -> Type {
        use Scalar::{Float, Signed, Unsigned};
        let scalar = match self.has(Features::ALL_WIDTHS) && self.chance(75) {
            true => self.pick(&[
                Unsigned(8),
                Signed(8),
                Unsigned(16),
                Signed(16),
                Unsigned(64),
                Signed(64),
                Float(16),
                Float(64),
            ]),
            false => self.pick(&[Unsigned(32), Signed(32), Signed(32), Float(32)]),
        };
        match self.weighted(&[35, 25, 28, 8, 4]) {
            0 => Type::Lanes(scalar, 1),
            1 => Type::Lanes(scalar, 2 + self.below(3)),
            2 => self.pick(AGGREGATES),
            3 => BOOL,
            _ if self.has(Features::SPEC_CONSTANTS) => Type::SpecArray(&UINT),
            _ => INT,
        }
    }

    fn any_type(&mut self) -> Type {
        let index = self.below(self.style.palette.len() as u32);
        self.style.palette[index as usize]
    }

    /// A scalar integer type that the program uses.
    fn integer_type(&mut self) -> Type {
        let scalar = self.any_type().scalar();
        if scalar.is_integer() { Type::Lanes(scalar, 1) } else { UINT }
    }
}
