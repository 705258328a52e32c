//! Writes a compute program's words in one pass, from a sequence of choices.
//!
//! A program is well defined by construction, on every input: indices are in bounds, divisors are not zero,
//! loops end, floats are exact, nothing is read before it is written, and invocations touch one another's memory
//! only between barriers. Within that, the odds favour the shapes that passes rewrite, and the near misses that
//! they must leave alone. Nothing here uses Planish's IR, so it shares no fault with the reader or the writer.

mod branches;
mod choosing;
mod composites;
mod cooperation;
mod copies;
mod expand;
mod expressions;
mod flow;
mod fuel;
mod functions;
mod handles;
mod hazards;
mod loops;
mod module;
mod names;
mod places;
mod resources;
mod statements;
#[rustfmt::skip] // A line holds a family of templates.
mod templates;
mod types;

use planish_spec::binary::Version;
use planish_spec::{Capability, ExecutionMode};

use self::flow::Context;
use self::functions::{Callee, Function};
use self::handles::PrivateHolders;
use self::module::Module;
pub use self::module::{MAX_SPEC_COUNT, SPEC_DEFAULTS};
use self::names::Name;
use self::resources::Resources;
pub use self::resources::{BUFFER_WORDS, MAX_INVOCATIONS};
pub use self::types::MIN_SPEC_LENGTH;
use self::types::{AGGREGATES, BOOL, INT, Scalar, Type, UINT};
use crate::Features;
use crate::choices::{Choices, Script};

pub struct Program {
    pub words: Vec<u32>,
    /// The choices that make it again.
    pub script: Script,
    pub invocations: u32,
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
            invocations: 1,
            palette: vec![UINT],
            registers: 0,
            has_lines: false,
        },
        resources: Resources::default(),
        privates: Vec::new(),
        private_holders: PrivateHolders::default(),
        callees: Vec::new(),
        function: Function::default(),
        context: Context::default(),
    };
    generator.span(Generator::choose_style);
    generator.span(Generator::plan_resources);
    let main = generator.entry_point();

    let Generator { mut module, choices, style, resources, .. } = generator;
    let size = [ExecutionMode::LocalSize, style.invocations, 1, 1];
    let mut modes = vec![&size[..]];
    if style.features.contains(Features::STRICT_FLOATS) {
        module.require(Capability::SignedZeroInfNanPreserve);
        modes.push(&[ExecutionMode::SignedZeroInfNanPreserve, 32]);
    }
    let words = module.finish(style.version, main, &modes);
    Program { words, script: choices.made, invocations: style.invocations, overlaps: resources.overlaps }
}

impl Generator {
    fn has(&self, feature: Features) -> bool {
        self.style.features.contains(feature)
    }

    fn has_version(&self, minor: u8) -> bool {
        self.style.version >= Version::new(1, minor)
    }

    fn choose_style(&mut self) {
        for (feature, percent) in ODDS {
            if !self.chance(percent) {
                self.style.features.remove(feature);
            }
        }
        let minor = match self.pick(&[5, 3, 4, 6]) {
            minor if self.has(Features::STRICT_FLOATS) => minor.max(4),
            _ if self.has(Features::BUFFER_BLOCKS) && !self.has(Features::SUBGROUPS) => 0,
            minor => minor,
        };
        self.style.version = Version::new(1, minor);
        self.style.invocations = self.pick(&[1, 8, 8, 8, 8, MAX_INVOCATIONS]);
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
