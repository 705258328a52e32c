//! Everything that one run is given, and how to make and mutate it.

use std::hash::{Hash, Hasher};

use fastrand::Rng;
use planish_interp::{
    Buffer, Checks, Fault, FaultKind, Field, Interface, Number, Port, Program, Rate, Read, Report, Resources, Scalar,
    Setup, Slot, Stage,
};
use planish_spec::arith::{decode_float, encode_float};
use planish_spec::{BuiltIn, ExecutionMode};

use crate::layout::{Area, Layout};
use crate::values::{Style, instead_of, near};

/// How many vertices or fragments a run shades.
const SHADED: usize = 16;
/// How many patches or primitives, each of which has several invocations and vertices.
const SHADED_GROUPS: usize = 4;
/// Each has [`SHADED`] invocations in its window.
const LAUNCHES: [Launch; 6] = [
    Launch { size: [4, 4, 1], start: [0; 3], window: [4, 4] },
    Launch { size: [8, 2, 1], start: [0; 3], window: [8, 2] },
    Launch { size: [2, 4, 2], start: [0; 3], window: [2, 4] },
    Launch { size: [16, 12, 1], start: [6, 6, 0], window: [4, 4] },
    Launch { size: [64, 48, 1], start: [14, 15, 0], window: [4, 4] },
    Launch { size: [80, 96, 1], start: [30, 20, 0], window: [4, 4] },
];
const FRONT_FACING_TRIANGLE: u64 = 0xFE;
const GRIDS: [[u32; 3]; 8] = [[1, 1, 1], [1, 1, 1], [1, 1, 1], [2, 1, 1], [2, 1, 1], [2, 2, 1], [3, 1, 2], [1, 3, 2]];

#[derive(Clone, Debug)]
pub struct Input {
    pub setup: Setup,
    pub groups: [u32; 3],
    pub resources: Resources,
    ports: PortValues,
    /// The name of a buffer that is also bound in place of another, and the other's.
    pub alias: Option<[String; 2]>,
    pub is_shortened: bool,
}

/// A launch of rays, of which only a window is run.
#[derive(Clone, Copy)]
struct Launch {
    size: [u64; 3],
    start: [u64; 3],
    window: [u64; 2],
}

/// Where the values of a stage's inputs come from.
#[derive(Clone, Copy, Debug)]
pub struct PortValues {
    seed: u64,
    style: Style,
}

impl PortValues {
    fn choose(rng: &mut Rng) -> PortValues {
        PortValues { seed: rng.u64(..), style: Style::choose(rng, false, false) }
    }

    /// One choice that holds for a whole run.
    fn pick<T: Copy, const N: usize>(self, slot: Slot, choices: [T; N]) -> T {
        choices[self.rng(slot, 0, 0).usize(..N)]
    }

    fn launch(self) -> Launch {
        self.pick(Slot::BuiltIn { built_in: BuiltIn::LaunchSizeKHR, element: 0 }, LAUNCHES)
    }

    pub fn draw(self, slot: Slot, vertex: u32, ty: Scalar, invocation: usize) -> u64 {
        self.style.draw(&mut self.rng(slot, vertex, invocation), ty)
    }

    fn rng(self, slot: Slot, vertex: u32, invocation: usize) -> Rng {
        let mut hasher = std::hash::DefaultHasher::new();
        (self.seed, slot, vertex, invocation).hash(&mut hasher);
        Rng::with_seed(hasher.finish())
    }
}

/// What one module did with an input.
pub struct Run {
    pub resources: Resources,
    pub report: Report,
    pub ports: PortValues,
}

impl Run {
    pub fn has(&self, kind: FaultKind) -> bool {
        self.report.tolerated.iter().any(|fault| fault.kind == kind)
    }
}

/// How many vertices, fragments, patches or primitives a run has.
pub fn shaded(stage: Stage) -> usize {
    if stage.has_groups() { SHADED_GROUPS } else { SHADED }
}

impl Input {
    pub fn fresh(rng: &mut Rng, layout: &Layout, setup: Setup) -> Input {
        let (groups, ports) = (GRIDS[rng.usize(..GRIDS.len())], PortValues::choose(rng));
        let mut input =
            Input { setup, groups, resources: layout.resources.clone(), ports, alias: None, is_shortened: false };
        layout.areas.iter().for_each(|area| input.refill(rng, layout, area));
        input
    }

    /// Runs it, going on past any fault that leaves the rest of the run defined.
    pub fn run(&self, program: &Program, step_limit: u64, variation: u64) -> Result<Run, Fault> {
        let tolerated = FaultKind::TOLERABLE.into();
        let (checks, mut resources) =
            (Checks { tolerated, races: true, step_limit, variation, trace: true }, self.resources.clone());
        let input = &|port: &Port, index| self.port(port, index, program.interface());
        let stage = program.interface().entry_point.stage;
        let report = program.launch(self.groups, shaded(stage), input, &mut resources, &checks)?;
        Ok(Run { resources, report, ports: self.ports })
    }

    /// It depends on the port's slot and not on its place in the module, so both modules get the same.
    pub fn port(&self, port: &Port, lane: usize, interface: &Interface) -> u64 {
        let stage = interface.entry_point.stage;
        let draw = |invocation: usize| self.ports.draw(port.slot, port.vertex, port.ty, invocation);
        let (width, quad) = (port.ty.width(), lane / 4 * 4);
        match port.slot {
            Slot::BuiltIn { built_in: BuiltIn::VertexIndex, .. } => {
                self.ports.pick(port.slot, [0, 0, 0, 0, 0, 3, 250, 65_530]) + lane as u64
            }
            Slot::BuiltIn { built_in: BuiltIn::HitKindKHR, .. } => {
                [FRONT_FACING_TRIANGLE, FRONT_FACING_TRIANGLE + 1, draw(lane) % 128][lane % 3]
            }
            Slot::BuiltIn { built_in: BuiltIn::FragCoord, element: 0 } => {
                encode_float((quad + (lane & 1)) as f64 + 0.5, width)
            }
            Slot::BuiltIn { built_in: BuiltIn::FragCoord, element: 1 } => {
                encode_float((quad / 2 + (lane >> 1 & 1)) as f64 + 0.5, width)
            }
            Slot::BuiltIn { built_in: BuiltIn::PatchVertices, .. } => {
                self.ports.pick(port.slot, [1, 2, 3, 3, 4, 4, 16, 32])
            }
            Slot::BuiltIn { built_in: BuiltIn::TessCoord, element } => {
                encode_float(self.tessellation_coordinate(lane, interface)[element as usize % 3], width)
            }
            // Invocations of one launch differ, or their writes would race.
            Slot::BuiltIn { built_in: BuiltIn::LaunchIdKHR, element } => {
                let Launch { start, window: [width, height], .. } = self.ports.launch();
                let (lane, axis) = (lane as u64, element as usize % 3);
                start[axis] + [lane % width, lane / width % height, lane / width / height][axis]
            }
            Slot::BuiltIn { built_in: BuiltIn::LaunchSizeKHR, element } => {
                self.ports.launch().size[element as usize % 3]
            }
            // All the workgroups that one task launches have its payload.
            _ if stage.is_dispatched() => draw(0),
            _ if stage != Stage::Fragment => draw(lane),
            _ if port.rate == Rate::Vertex => draw(quad),
            _ if port.is_flat || !port.ty.is_float() || lane == quad => draw(quad),
            // Neighbouring fragments get neighbouring values.
            _ => encode_float(0.9 * decode_float(draw(quad), width) + 0.1 * decode_float(draw(lane), width), width),
        }
    }

    /// A point of the patch, often on an edge. It is a multiple of 1/64, so that barycentric ones sum to exactly 1.
    fn tessellation_coordinate(&self, lane: usize, interface: &Interface) -> [f64; 3] {
        let mut rng = Rng::with_seed(self.ports.seed.wrapping_add(lane as u64));
        let [u, v] = [(); 2].map(|()| f64::from(rng.i32(-8..=72).clamp(0, 64)) / 64.0);
        if interface.modes.iter().any(|mode| matches!(mode[0], ExecutionMode::Quads | ExecutionMode::Isolines)) {
            [u, v, 0.0]
        } else {
            [u.min(v), (u - v).abs(), 1.0 - u.max(v)]
        }
    }

    /// Cuts the run-time array of a buffer short.
    pub fn shorten(&mut self, rng: &mut Rng, layout: &Layout) {
        if let Some(tail) = rng.choice(&layout.tails) {
            // A buffer cannot be empty, but an array that follows other members can.
            let lengths = u64::from(tail.start == 0)..=1 << rng.u32(..10);
            self.is_shortened = true;
            self.resources.buffer_mut(tail.handle).truncate((tail.start + tail.stride * rng.u64(lengths)) as usize);
        }
    }

    /// Binds one buffer twice, if the module allows that.
    pub fn bind_twice(&mut self, rng: &mut Rng, layout: &Layout) {
        if let Some(&[old, new]) = rng.choice(&layout.aliases) {
            let name =
                |handle| layout.areas.iter().find(|area| area.handle == Some(handle)).map(|area| area.name.clone());
            self.resources.rebind(old, new);
            self.alias = name(new).zip(name(old)).map(<[String; 2]>::from);
        }
    }

    /// Changes the bytes of a buffer, or of the push constants.
    fn edit(&mut self, handle: Option<planish_interp::Handle>, change: impl FnOnce(&mut Buffer)) {
        match handle {
            Some(handle) => change(self.resources.buffer_mut(handle)),
            None => {
                let mut buffer = Buffer::new(std::mem::take(&mut self.resources.push_constants));
                change(&mut buffer);
                self.resources.push_constants = buffer.bytes().to_vec();
            }
        }
    }

    fn refill(&mut self, rng: &mut Rng, layout: &Layout, area: &Area) {
        let style = Style::choose(rng, area.holds_parameters, !layout.preserved_widths.is_empty());
        // Integers of 64 bits may be addresses, if the module makes pointers of any.
        let takes_addresses = rng.bool();
        self.edit(area.handle, |buffer| {
            let end = area.period.as_ref().map_or(usize::MAX, |period| period.end);
            for cell in area.cells.iter().take_while(|cell| (cell.offset as usize) < end) {
                // With the type known, the usual cells take a fraction of the time.
                let word = match (cell.ty, cell.pointee) {
                    (Scalar::Int(32), None) => Some(style.draw(rng, Scalar::Int(32))),
                    (Scalar::Float(32), None) => Some(style.draw(rng, Scalar::Float(32))),
                    _ => None,
                };
                if word.is_some() {
                    buffer.set(cell.offset as usize, 4, word);
                    continue;
                }
                if let Some(format) = cell.small_float {
                    let value = decode_float(style.draw(rng, Scalar::Float(32)), 32);
                    buffer.set(cell.offset as usize, cell.size(), Some(format.encode(value, false)));
                    continue;
                }
                let is_pointer = cell.pointee.is_some() || (takes_addresses && cell.ty == Scalar::Int(64));
                let target = if is_pointer { layout.targets.iter().find(|&&(ty, _)| ty == cell.pointee) } else { None };
                let bits = target.map_or_else(|| style.draw(rng, cell.ty), |(_, handle)| handle.address());
                buffer.set(cell.offset as usize, cell.size(), Some(bits));
            }
            area.period.iter().for_each(|period| buffer.repeat(period.clone()));
        });
        self.strew_addresses(rng, layout, area);
    }

    /// Puts the address of the untyped memory in some pairs of words: where a module may keep a `uvec2` that it makes a
    /// pointer of, and at times in that memory itself, for pointers to pointers.
    fn strew_addresses(&mut self, rng: &mut Rng, layout: &Layout, area: &Area) {
        let Some(&(_, target)) = layout.targets.iter().find(|(ty, _)| ty.is_none()) else { return };
        let odds = match area.handle {
            Some(handle) if handle == target => 8,
            _ if layout.has_split_addresses => 2,
            _ => return,
        };
        if rng.u32(..odds) != 0 {
            return;
        }
        let is_pair =
            |cells: &&[Field]| cells[0].offset.is_multiple_of(8) && cells.iter().all(|cell| cell.ty == Scalar::Int(32));
        self.edit(area.handle, |buffer| {
            for cells in area.cells.windows(2).filter(is_pair).filter(|_| rng.u32(..4) != 0) {
                buffer.set(cells[0].offset as usize, 8, Some(target.address()));
            }
        });
    }

    fn overwrite(&mut self, read: &Read, bits: u64) {
        self.edit(read.buffer, |buffer| {
            buffer.set(read.offset as usize, read.value.ty.width() as usize / 8, Some(bits))
        });
    }

    /// Makes one change, guided by what the shader read and compared when it ran with this input.
    pub fn mutate(&mut self, rng: &mut Rng, layout: &Layout, trace: &Report) {
        // A value that all invocations read steers all of them.
        let is_choosy = rng.u32(..3) != 0 && trace.reads.iter().any(|read| read.is_uniform);
        let reads: Vec<&Read> = trace.reads.iter().filter(|read| read.is_uniform || !is_choosy).collect();
        match rng.u32(..13) {
            12 => self.scatter_compared(rng, layout, trace),
            0 => self.groups = GRIDS[rng.usize(..GRIDS.len())],
            1..=4 if self.cross_a_comparison(rng, trace) => {}
            1..=8 if !reads.is_empty() => {
                let read = reads[rng.usize(..reads.len())];
                self.overwrite(read, instead_of(rng, read.value));
            }
            _ => {
                self.ports = PortValues::choose(rng);
                if let Some(area) = rng.choice(&layout.areas) {
                    self.refill(rng, layout, area);
                }
            }
        }
    }

    /// Finds a comparison with something that was read, and puts a value near its other operand there.
    fn cross_a_comparison(&mut self, rng: &mut Rng, trace: &Report) -> bool {
        for _ in 0..8 {
            let Some(mut operands) = rng.choice(&trace.comparisons).copied() else { return false };
            rng.shuffle(&mut operands);
            let is_source =
                |read: &&Read| read.value.bits == operands[0].bits && read.value.ty.width() == operands[0].ty.width();
            let sources: Vec<&Read> = trace.reads.iter().filter(is_source).collect();
            if let Some(read) = rng.choice(sources) {
                self.overwrite(read, near(rng, operands[1]));
                return true;
            }
        }
        false
    }

    /// Strews a buffer with integers that something was compared with, as it may hold tags or commands.
    fn scatter_compared(&mut self, rng: &mut Rng, layout: &Layout, trace: &Report) {
        let Some(read) = rng.choice(&trace.reads) else { return };
        let Some(area) = layout.areas.iter().find(|area| area.handle == read.buffer && !area.holds_parameters) else {
            return;
        };
        let mut words: Vec<Number> =
            trace.comparisons.iter().map(|&[_, other]| other).filter(|other| !other.ty.is_float()).collect();
        words.sort_unstable_by_key(|word| word.bits);
        words.dedup();
        let rarity = 1 << rng.u32(..4);
        self.edit(area.handle, |buffer| {
            for cell in area.cells.iter().filter(|cell| cell.pointee.is_none()) {
                if let Some(word) = rng.choice(&words).filter(|word| word.ty == cell.ty && rng.u32(..rarity) == 0) {
                    buffer.set(cell.offset as usize, cell.size(), Some(word.bits));
                }
            }
        });
    }

    /// The conditions of the run, for someone who wants to repeat it.
    pub fn describe(&self, stage: Stage) -> String {
        let constants = self.setup.constants.iter().map(|(id, bits)| format!(", constant {id} = {bits:#x}"));
        let ([x, y, z], size) = (self.groups, self.setup.subgroup_size);
        let groups = if stage.is_dispatched() { format!("{x}x{y}x{z} workgroups, ") } else { String::new() };
        let alias = self.alias.iter().map(|[new, old]| format!(", {new} also bound as {old}"));
        format!("{groups}subgroups of {size}{}", constants.chain(alias).collect::<String>())
    }
}
