//! Gives a stage its inputs, and assembles its outputs into vertices, primitives and patches.

use planish_spec::BuiltIn;
use planish_spec::arith::{encode_float, mask};

use super::memory::WORKGROUP;
use super::{Machine, Result};
use crate::code::{Emit, Row, Term};
use crate::interface::Place;
use crate::types::size_of_scalar;
use crate::{FaultKind, Item, Label, Outputs, Port, Rate, Slot, Stage};

/// The most scalars that the outputs of a run may have.
const MAX_OUTPUT_SCALARS: usize = 1 << 24;

/// What the stage has given so far.
#[derive(Default)]
pub struct Assembler {
    outputs: Vec<(Label, Outputs)>,
    /// For each lane of a geometry shader's batch.
    strips: Vec<Strips>,
    /// For each workgroup of a mesh shader's batch, how many vertices and primitives it has.
    mesh_counts: Vec<[u32; 2]>,
}

#[derive(Clone, Copy, Default)]
struct Strips {
    emitted: u32,
    /// A bit for each stream whose next vertex continues a primitive.
    open: u32,
}

impl Assembler {
    /// The outputs in the order of their groups and invocations, whichever order those ran in.
    pub fn finish(mut self) -> (Vec<Label>, Vec<Outputs>) {
        self.outputs.sort_by_key(|(label, _)| match label.item {
            Item::Emitted { invocation, .. } => (label.group, invocation),
            _ => (label.group, 0),
        });
        self.outputs.into_iter().unzip()
    }
}

impl Machine<'_> {
    /// Starts a batch: fills the inputs, and the shared outputs that have initialisers.
    pub(super) fn give_inputs(&mut self, input: &dyn Fn(&Port, usize) -> u64) {
        let (program, rows) = (self.program, self.rows);
        let (stage, size) = (program.interface.entry_point.stage, self.batch.grid.group_lanes());
        let (lanes, groups) = (self.batch.lanes(), self.batch.lanes() / size);
        self.assembler.strips = vec![Strips::default(); if stage == Stage::Geometry { lanes } else { 0 }];
        self.assembler.mesh_counts = vec![[0; 2]; if stage == Stage::Mesh { groups } else { 0 }];
        // The invocations of a group have the same inputs.
        let (first, sharers) = if stage.has_groups() { (self.batch.first_group as usize, size) } else { (0, 1) };
        for port in &program.interface.inputs {
            for index in 0..lanes / sharers {
                let value = Some(input(port, first.wrapping_add(index)) & mask(port.ty.width()));
                match port.place {
                    Place::Row(row) => (0..sharers).for_each(|lane| rows.set(row, index * sharers + lane, value)),
                    Place::Shared { offset, .. } => self.set_shared(index, offset, size_of_scalar(port.ty), value),
                }
            }
        }
        for part in &program.needs.assembly.initial {
            let (size, value) = (size_of_scalar(part.term.ty), rows.get(part.term.row, 0));
            (0..groups).for_each(|group| self.set_shared(group, part.offset as usize, size, value));
        }
    }

    fn set_shared(&mut self, group: usize, offset: usize, size: usize, value: Option<u64>) {
        self.memory.areas[WORKGROUP].buffer.set(group * self.program.needs.workgroup_bytes + offset, size, value);
    }

    /// An output as a lane sees it. `element` is the index of a vertex or a primitive.
    fn output(&self, port: &Port, lane: usize, element: u32) -> Option<u64> {
        match port.place {
            Place::Row(row) => self.rows.get(row, lane),
            Place::Shared { length, .. } if element >= length => None,
            Place::Shared { offset, stride, .. } => {
                let start = self.batch.positions[lane].group as usize * self.program.needs.workgroup_bytes;
                let offset = start + offset + element as usize * stride;
                self.memory.areas[WORKGROUP].buffer.get(offset, size_of_scalar(port.ty))
            }
        }
    }

    /// Records the outputs that `belongs` accepts as those of an item of a lane's group.
    fn assemble(&mut self, lane: usize, item: Item, belongs: impl Fn(&Port) -> bool) -> Result {
        let ports = &self.program.interface.outputs;
        if self.assembler.outputs.len() >= MAX_OUTPUT_SCALARS / (ports.len() + 4) {
            let detail = format!("its outputs have more than {MAX_OUTPUT_SCALARS} scalars");
            return Err(self.fault(FaultKind::StepLimit, lane, detail));
        }
        let element = match item {
            Item::ControlPoint(index) | Item::Vertex(index) | Item::Primitive(index) => index,
            _ => 0,
        };
        let ports = &ports[..ports.iter().rposition(&belongs).map_or(0, |last| last + 1)];
        let value = |port| belongs(port).then(|| self.output(port, lane, element)).flatten();
        let values = (!self.discarded.contains(lane)).then(|| ports.iter().map(value).collect());
        let group = self.batch.first_group + u64::from(self.batch.positions[lane].group);
        self.assembler.outputs.push((Label { group, item }, values));
        if self.program.interface.entry_point.stage.has_groups() {
            self.report.work += 16 * ports.len() as u64;
        }
        Ok(())
    }

    fn assemble_each(&mut self, lane: usize, count: u32, item: fn(u32) -> Item, rate: Rate) -> Result {
        (0..count).try_for_each(|index| self.assemble(lane, item(index), |port| port.rate == rate))
    }

    /// Ends a batch: records the outputs that are given when the shader returns.
    pub(super) fn take_outputs(&mut self) -> Result {
        let (interface, assembly) = (&self.program.interface, &self.program.needs.assembly);
        let (stage, is_single) = (interface.entry_point.stage, |port: &Port| port.rate == Rate::Single);
        let sharers = if stage.has_groups() { self.batch.grid.group_lanes() } else { 1 };
        for (index, lane) in (0..self.batch.lanes()).step_by(sharers).enumerate() {
            match stage {
                Stage::Vertex | Stage::TessellationEvaluation | Stage::Fragment | Stage::RayTracing(_) => {
                    self.assemble(lane, Item::Invocation(lane as u32), |_| true)?;
                }
                Stage::TessellationControl => {
                    self.assemble(lane, Item::Patch, is_single)?;
                    self.assemble_each(lane, assembly.max_vertices, Item::ControlPoint, Rate::Vertex)?;
                }
                Stage::Task if assembly.is_nv => self.assemble(lane, Item::Workgroup, is_single)?,
                Stage::Mesh => {
                    let mut counts = self.assembler.mesh_counts[index];
                    if assembly.is_nv {
                        self.assemble(lane, Item::Workgroup, is_single)?;
                        counts = [assembly.max_vertices, self.nv_primitive_count(lane)];
                    }
                    self.assemble_each(lane, counts[0], Item::Vertex, Rate::Vertex)?;
                    self.assemble_each(lane, counts[1], Item::Primitive, Rate::Primitive)?;
                }
                _ => break,
            }
        }
        Ok(())
    }

    /// It is zero where the quad is not whole, and where the pointer leads to no input.
    pub(super) fn slope(&self, to: Term, pointer: Row, component: Row, axis: u32) {
        let slope = |lane: usize| {
            let row = Row::try_from(self.rows.get(pointer, lane)?).ok()?.checked_add(component)?;
            let [before, after] = [lane & !(1 << axis), lane | 1 << axis];
            if row >= self.program.code.rows || after >= self.batch.lanes() {
                return None;
            }
            let real = |lane: usize| self.number(Term { row, ..to }, lane)?.real();
            Some(real(after)? - real(before)?)
        };
        self.for_each_lane(to.row, |lane| Some(encode_float(slope(lane).unwrap_or(0.0), to.ty.width())));
    }

    fn nv_primitive_count(&self, lane: usize) -> u32 {
        let slot = Slot::BuiltIn { built_in: BuiltIn::PrimitiveCountNV, element: 0 };
        let port = self.program.interface.outputs.iter().find(|port| port.slot == slot);
        let count = port.and_then(|port| self.output(port, lane, 0)).unwrap_or(0);
        (count as u32).min(self.program.needs.assembly.max_primitives)
    }

    pub(super) fn emit(&mut self, emit: Emit) -> Result {
        match emit {
            Emit::Vertex { stream } => self.emit_vertex(stream),
            Emit::EndPrimitive { stream } => {
                self.active.list.iter().for_each(|&lane| self.assembler.strips[lane].open &= !(1 << stream));
                Ok(())
            }
            Emit::MeshCounts(counts) => {
                self.group_leaders().into_iter().try_for_each(|lane| self.set_mesh_counts(counts, lane))
            }
            Emit::Tasks { counts, has_payload } => {
                self.barrier(false)?;
                self.group_leaders().into_iter().try_for_each(|lane| {
                    let counts = self.counts(counts, lane)?;
                    self.assemble(lane, Item::Launch(counts), |_| has_payload && !counts.contains(&0))
                })
            }
        }
    }

    fn emit_vertex(&mut self, stream: u32) -> Result {
        let (ports, assembly) = (&self.program.interface.outputs, &self.program.needs.assembly);
        self.steps += ports.len() as u64;
        self.try_each_lane(|machine, lane| {
            let Strips { emitted, open } = machine.assembler.strips[lane];
            if emitted == assembly.max_vertices {
                let detail = |_: &Self| format!("it emits more than its {emitted} vertices");
                return machine.complain(FaultKind::OutOfBounds, lane, detail);
            }
            machine.assembler.strips[lane] = Strips { emitted: emitted + 1, open: open | 1 << stream };
            let starts_primitive = assembly.emits_points || open & 1 << stream == 0;
            let invocation = machine.batch.positions[lane].index;
            let item = Item::Emitted { invocation, index: emitted, stream, starts_primitive };
            machine.assemble(lane, item, |port| port.stream == stream)
        })?;
        // An emit leaves every output undefined, whatever its stream.
        for port in ports {
            if let Place::Row(row) = port.place {
                self.rows.mark(row, &self.active.mask, false);
            }
        }
        Ok(())
    }

    fn set_mesh_counts(&mut self, counts: [Row; 2], lane: usize) -> Result {
        let needs = &self.program.needs;
        let counts @ [vertices, primitives] = self.counts(counts, lane)?;
        let (max_vertices, max_primitives) = (needs.assembly.max_vertices, needs.assembly.max_primitives);
        if vertices > max_vertices || primitives > max_primitives {
            let detail = format!(
                "a mesh of {vertices} vertices and {primitives} primitives, with room for {max_vertices} and {max_primitives}"
            );
            return Err(self.fault(FaultKind::OutOfBounds, lane, detail));
        }
        let group = self.batch.positions[lane].group as usize;
        // Some shaders set them twice, which the specification forbids and drivers let pass.
        if std::mem::replace(&mut self.assembler.mesh_counts[group], counts) != [0; 2] {
            return Ok(());
        }
        // No output may be written before the counts are set.
        let undefined = &mut self.memory.areas[WORKGROUP].buffer.undefined[group * needs.workgroup_bytes..];
        needs.assembly.uninitialised.iter().for_each(|span| undefined[span.clone()].fill(true));
        self.steps += needs.workgroup_bytes as u64 / 256;
        Ok(())
    }

    /// The first active lane of each workgroup, whose operands stand for all.
    fn group_leaders(&self) -> Vec<usize> {
        let group = |lane: usize| self.batch.positions[lane].group;
        self.active.list.chunk_by(|&a, &b| group(a) == group(b)).map(|lanes| lanes[0]).collect()
    }

    fn counts<const N: usize>(&self, rows: [Row; N], lane: usize) -> Result<[u32; N]> {
        let counts = rows.map(|row| self.rows.get(row, lane));
        if counts.contains(&None) {
            return Err(self.fault(FaultKind::Undefined, lane, "a count depends on it".into()));
        }
        Ok(counts.map(|count| count.unwrap_or(0) as u32))
    }
}
