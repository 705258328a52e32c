//! The machine: it runs a batch of workgroups in lockstep, one instruction at a time for all active lanes.

mod access;
mod control;
mod effects;
mod grid;
mod marks;
mod matrices;
mod memory;
mod ports;
mod precision;
mod races;
mod sampling;
mod scalar;
mod stand_in;
mod start;
mod subgroups;
mod tensors;

use planish_spec::arith::{Number, sign_extend};

use crate::code::{Instruction, Origin, Part, Row, Term, address};
use crate::lanes::{Active, Mask, Registers, Rows};
use crate::{Checks, Fault, FaultKind, Port, Program, Report, Resources, Stage};
pub use grid::is_position;
use grid::{Batch, Grid};
use memory::Memory;
use ports::Assembler;
pub use scalar::evaluate;

type Result<T = ()> = std::result::Result<T, Box<Fault>>;

/// Small workgroups run together up to this many lanes, over which the cost of decoding is spread.
const BATCH_LANES: usize = 256;
/// The most scalars that all the lanes of a batch may hold, of 8 bytes each.
const MAX_REGISTERS: usize = 1 << 28;

struct Machine<'a> {
    program: &'a Program,
    checks: &'a Checks,
    rows: Rows<'a>,
    active: Active,
    batch: Batch,
    memory: Memory<'a>,
    assembler: Assembler,
    /// Fragments that were demoted or killed. They write no memory and have no outputs.
    discarded: Mask,
    /// For each lane, whether it is in its critical section. Empty until one enters.
    is_interlocked: Vec<bool>,
    /// That of the instruction that is running.
    origin: Origin,
    steps: u64,
    /// For each instruction and then each block, whether it has been traced. Empty without tracing.
    is_traced: Vec<bool>,
    report: Report,
}

fn run(
    program: &Program,
    grid: Grid,
    input: &dyn Fn(&Port, usize) -> u64,
    resources: &mut Resources,
    checks: &Checks,
) -> std::result::Result<Report, Fault> {
    let (code, count) = (&program.code, grid.group_count());
    // Workgroups that meet through atomics may wait for earlier ones, which must then have finished.
    let max_groups = if program.needs.has_atomics { 1 } else { BATCH_LANES / grid.group_lanes() };
    let max_groups = max_groups.min(MAX_REGISTERS / 16 / code.rows as usize / grid.group_lanes());
    let groups = count.min(max_groups as u64).max(1) as usize;
    let lanes = groups * grid.group_lanes();
    if code.rows as usize > MAX_REGISTERS / lanes {
        return Err(Fault::usage(format!("a workgroup would hold more than {MAX_REGISTERS} scalars")));
    }
    let spare = program.spare_registers.lock().ok().and_then(|mut spare| spare.take());
    let mut registers = spare.filter(|spare| spare.lanes == lanes).unwrap_or_else(|| Registers::new(code, lanes));

    let mut machine = Machine {
        program,
        checks,
        rows: registers.rows(),
        active: Active::default(),
        batch: Batch::new(grid, groups, program.subgroup_size),
        memory: Memory::new(program, resources, groups, lanes, checks.races),
        assembler: Assembler::default(),
        discarded: Mask::default(),
        is_interlocked: Vec::new(),
        origin: code.blocks[0].origin,
        steps: 0,
        is_traced: vec![false; if checks.trace { code.instructions.len() + code.blocks.len() } else { 0 }],
        report: Report {
            blocks: vec![false; code.blocks.len()],
            edges: vec![false; code.edges.len()],
            nonzero: vec![false; if checks.trace { code.instructions.len() } else { 0 }],
            ..Report::default()
        },
    };
    let batches = count.div_ceil(groups as u64);
    let outcome = (0..batches).try_for_each(|index| {
        let first = index * groups as u64;
        machine.batch.start(first, (count - first).min(groups as u64) as usize);
        machine.run_batch(input)
    });
    let mut report = std::mem::take(&mut machine.report);
    (report.labels, report.outputs) = std::mem::take(&mut machine.assembler).finish();
    drop(machine);
    if let Ok(mut spare) = program.spare_registers.lock() {
        *spare = Some(registers);
    }
    outcome.map(|()| report).map_err(|fault| *fault)
}

impl Machine<'_> {
    fn run_batch(&mut self, input: &dyn Fn(&Port, usize) -> u64) -> Result {
        let (program, rows, lanes) = (self.program, self.rows, self.batch.lanes());
        self.active.set(Mask::first(lanes));
        self.memory.start_batch(&self.batch);
        self.steps = 0;
        for &(row, built_in, element) in &program.needs.built_ins {
            let bits = rows.bits(row);
            self.batch.built_in(built_in, element, |lane, value| bits[lane].set(value.into()));
            rows.mark(row, &self.active.mask, true);
        }
        self.discarded = Mask::default();
        self.give_inputs(input);
        program.code.prologue.clone().try_for_each(|index| self.execute(index))?;
        self.run_entry_point()?;
        self.report.steps = self.report.steps.max(self.steps);
        self.take_outputs()
    }

    fn execute(&mut self, index: usize) -> Result {
        let (code, rows) = (&self.program.code, self.rows);
        self.origin = code.origins[index];
        match code.instructions[index] {
            Instruction::Copy { to, from } => rows.copy(to, from, &self.active),
            Instruction::Undefine { rows: ref range } => {
                self.steps += range.len() as u64 / 16;
                range.clone().for_each(|row| rows.mark(row, &self.active.mask, false));
            }
            Instruction::Scalar { op, to, ref operands, tolerance, controls } => {
                if let [x, y] = operands[..]
                    && to.ty == planish_spec::arith::Scalar::Bool
                    && x.ty != to.ty
                    && self.traces(index)
                {
                    let lane = self.active.list[0];
                    self.report
                        .comparisons
                        .extend(self.number(x, lane).zip(self.number(y, lane)).map(<[Number; 2]>::from));
                }
                self.scalar(op, to, operands, tolerance, controls)?;
                if let Some(is_nonzero @ false) = self.report.nonzero.get_mut(index) {
                    *is_nonzero = rows.fold(to.row, &self.active, 0, |union, bits| union | bits) != 0;
                }
            }
            Instruction::Select { to, condition, yes, no } => self.select(to, condition, yes, no),
            Instruction::Convert { to, from, conversion } => {
                self.for_each_lane(to, |lane| Some(conversion.apply(rows.get(from, lane)?)));
            }
            Instruction::Index { to, base, index, stride, length } => self.index(to, base, index, stride, length),
            Instruction::Gather { pointer, ref parts } => self.gather(pointer, parts)?,
            Instruction::Scatter { pointer, ref parts } => self.scatter(pointer, parts)?,
            Instruction::Access { pointer, marks } => self.note_access(index, pointer, marks),
            Instruction::Load { pointer, ref parts } => {
                if self.memory.has_read_only_aliases() {
                    self.note_stale_load(pointer, parts);
                }
                self.load(pointer, parts)?;
                if self.traces(index) {
                    self.trace_load(pointer, parts);
                }
            }
            Instruction::Store { pointer, ref parts } => self.store(pointer, parts)?,
            Instruction::Remaining { to, pointer } => self.remaining(to, pointer)?,
            Instruction::Atomic(ref atomic) => {
                self.atomic(atomic)?;
                if self.traces(index) {
                    self.trace_load(atomic.pointer, &[Part { term: atomic.to, offset: 0 }]);
                }
            }
            Instruction::Fence(fences) => self.memory.order.fence(fences),
            Instruction::Barrier { is_subgroup } => self.barrier(is_subgroup)?,
            Instruction::Shuffle { to, from, lane } => self.shuffle(to, from, lane),
            Instruction::Combine(ref combine) => self.combine(combine),
            Instruction::Matrix(ref operation) => self.matrix(operation)?,
            Instruction::Ask(ref question) => self.ask(question),
            Instruction::Measure { to, image } => self.measure(to, image)?,
            Instruction::Texel { to, image, position } => self.texel(to, image, position)?,
            Instruction::Sample(ref sample) => self.sample(sample)?,
            Instruction::Emit(emit) => self.emit(emit)?,
            Instruction::Demote => self.discarded.add(&self.active.mask),
            Instruction::IsHelper { to } => self.for_each_lane(to, |lane| Some(self.discarded.contains(lane).into())),
            Instruction::Slope { to, pointer, component, axis } => self.slope(to, pointer, component, axis),
            Instruction::Choice { to } => self.for_each_lane(to, |_| Some(self.checks.variation % 2)),
            Instruction::Interlock { enters } => self.note_interlock(enters),
            Instruction::UseScene { handle, mark } => self.note_scene(handle, mark),
            Instruction::Record { ref action, ref values } => self.record(action, values)?,
            // The scheduler makes calls.
            Instruction::Call { .. } => {}
        }
        Ok(())
    }

    fn for_each_lane(&self, to: Row, value: impl Fn(usize) -> Option<u64>) {
        self.active.list.iter().for_each(|&lane| self.rows.set(to, lane, value(lane)));
    }

    /// Runs `step` for each active lane, in rising order.
    #[inline(always)]
    fn try_each_lane(&mut self, mut step: impl FnMut(&mut Self, usize) -> Result) -> Result {
        (0..self.active.list.len()).try_for_each(|index| step(self, self.active.list[index]))
    }

    fn number(&self, term: Term, lane: usize) -> Option<Number> {
        self.rows.get(term.row, lane).map(|bits| Number { ty: term.ty, bits })
    }

    fn are_defined(&self, rows: impl IntoIterator<Item = Row>) -> bool {
        rows.into_iter().all(|row| self.rows.is_defined(row, &self.active.mask))
    }

    /// Whether this is the first time that a traced run has come here.
    fn traces(&mut self, place: usize) -> bool {
        self.is_traced.get_mut(place).is_some_and(|is_traced| !std::mem::replace(is_traced, true))
    }

    fn index(&mut self, to: Row, base: Row, index: Term, stride: u64, length: u64) {
        let width = index.ty.width();
        let advance = |[base, index]: [u64; 2]| match sign_extend(index, width) as u64 {
            index if index < length => base.wrapping_add(index.wrapping_mul(stride)),
            _ => base | address::OUT_OF_BOUNDS,
        };
        if self.are_defined([base, index.row]) {
            // If the bitwise OR of the indices is in range, so is each, and no lane needs a test.
            match self.rows.fold(index.row, &self.active, 0, |union, index| union | index) {
                union if union < length.min(1 << (width - 1).min(31)) && stride <= u32::MAX.into() => {
                    let step =
                        |[base, index]: [u64; 2]| base.wrapping_add(u64::from(index as u32) * u64::from(stride as u32));
                    self.rows.map(to, [base, index.row], &self.active, step);
                }
                _ => {
                    self.rows.map(to, [base, index.row], &self.active, advance);
                    if self.rows.fold(to, &self.active, 0, |union, pointer| union | pointer) & address::OUT_OF_BOUNDS
                        != 0
                    {
                        self.report.accesses.stray_chain.get_or_insert(self.origin.offset);
                    }
                }
            }
            self.rows.mark(to, &self.active.mask, true);
        } else {
            self.for_each_lane(to, |lane| Some(advance([self.rows.get(base, lane)?, self.rows.get(index.row, lane)?])));
        }
    }

    #[cold]
    fn fault(&self, kind: FaultKind, lane: usize, detail: String) -> Box<Fault> {
        let Origin { op, offset, file, line } = self.origin;
        let invocation = match self.program.interface.entry_point.stage {
            stage if stage.is_dispatched() => self.batch.describe(lane),
            stage if stage.has_groups() => {
                let (position, kind) =
                    (self.batch.positions[lane], if stage == Stage::Geometry { "primitive" } else { "patch" });
                format!(
                    "invocation {} of {kind} {}",
                    position.index,
                    self.batch.first_group + u64::from(position.group)
                )
            }
            _ => format!("invocation {lane}"),
        };
        let line = self.program.files.get(&file).map(|name| (name.clone(), line));
        Box::new(Fault { kind, detail, line, context: Some(format!("Op{op} at word {offset}, {invocation}")) })
    }

    /// Ends the run, unless this kind of fault is tolerated.
    #[cold]
    fn complain(&mut self, kind: FaultKind, lane: usize, detail: impl FnOnce(&Self) -> String) -> Result {
        if self.report.tolerated.iter().any(|fault| fault.kind == kind) {
            return Ok(());
        }
        let fault = self.fault(kind, lane, detail(self));
        if !self.checks.tolerated.contains(&kind) {
            return Err(fault);
        }
        self.report.tolerated.push(*fault);
        Ok(())
    }
}
