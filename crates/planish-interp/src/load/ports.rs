//! Finds the location or the built-in of each scalar of the input and output variables.

use planish_spec::{BuiltIn, Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;

use super::module::Target;
use super::variables::is_private;
use super::{Loader, Result};
use crate::code::{Row, UNDEFINED, address};
use crate::error::unsupported;
use crate::interface::{Place, case_name};
use crate::run::is_position;
use crate::types::Shape;
use crate::{Decorations, Field, Port, Rate, Slot, Stage, TypeId};

/// Where the next scalar goes.
#[derive(Clone, Copy, Default)]
struct Cursor {
    location: u32,
    first_component: u32,
    index: u32,
    /// The built-in, and how many of its scalars have been placed.
    built_in: Option<(u32, u32)>,
    is_flat: bool,
    is_used: bool,
    stream: u32,
    decorations: Decorations,
}

impl Loader<'_> {
    /// The inputs that the caller must give, and the outputs. The machine gives the other inputs.
    pub(super) fn ports(&mut self) -> Result<(Vec<Port>, Vec<Port>)> {
        let (mut inputs, mut outputs, module) = (Vec::new(), Vec::new(), self.module);
        let variables = module.globals.iter().filter(|inst| inst.op == Op::Variable);
        let classes: FxHashMap<u32, u32> = variables.map(|inst| Ok((inst.id, inst.word(0)?))).collect::<Result<_>>()?;
        for &id in self.interface_variables {
            let Some(&class) = classes.get(&id) else { continue };
            match (class, self.stage) {
                (StorageClass::Input, _) | (StorageClass::TaskPayloadWorkgroupEXT, Stage::Mesh) => {
                    inputs.extend(self.variable_ports(id, class)?);
                }
                (StorageClass::Output, _) | (StorageClass::TaskPayloadWorkgroupEXT, Stage::Task) => {
                    outputs.extend(self.variable_ports(id, class)?);
                }
                _ => {}
            }
        }
        self.payload_ports(&mut inputs, &mut outputs)?;
        // What each vertex or primitive gives then ends before the large arrays that a workgroup may have.
        outputs.sort_by_key(|port| port.rate == Rate::Single);
        let mut given = Vec::new();
        for port in inputs {
            match (port.slot, port.place) {
                (Slot::BuiltIn { built_in, element }, Place::Row(row)) if is_position(built_in) => {
                    self.needs.built_ins.push((row, built_in, element))
                }
                (Slot::BuiltIn { built_in, .. }, _) if self.stage == Stage::Compute => {
                    return unsupported(format!("the built-in {}", case_name("BuiltIn", built_in)));
                }
                _ => given.push(port),
            }
        }
        Ok((given, outputs))
    }

    fn variable_ports(&mut self, id: u32, class: u32) -> Result<Vec<Port>> {
        let Some(variable) = self.values.get(&id).cloned() else { return Ok(Vec::new()) };
        let Some(pointer) = self.emit.known(variable.terms[0]) else { return Ok(Vec::new()) };
        let (held_as, ty) = self.pointer_type(variable.ty)?;
        let fields = self.fields(ty)?;
        let (rate, element, length, stride) = match (self.rate(id, ty, class), &self.types[ty].shape) {
            (rate @ (Rate::Vertex | Rate::Primitive), &Shape::Array { element, length: Some(length), stride, .. }) => {
                (rate, element, length, stride as usize)
            }
            _ => (Rate::Single, ty, 1, 0),
        };
        let (mut cursor, mut ports) = (Cursor { is_used: self.variables.is_used(id), ..Cursor::default() }, Vec::new());
        self.seek((id, None), &mut cursor);
        self.place(element, &mut cursor, &mut ports);
        let has_location = ports.iter().any(|port| matches!(port.slot, Slot::Location { .. }));
        if has_location && self.decorates(id, ty, Decoration::PerViewNV) {
            return unsupported("per-view outputs that have a location");
        }
        let is_payload =
            class == StorageClass::TaskPayloadWorkgroupEXT || self.decorates(id, ty, Decoration::PerTaskNV);
        for (element, port) in (0..).zip(&mut ports) {
            port.rate = rate;
            port.slot = if is_payload { Slot::Payload { element } } else { port.slot };
        }

        if held_as == StorageClass::Workgroup {
            let start = address::split(pointer).1;
            let shared = |(port, field): (Port, &Field)| Port {
                place: Place::Shared { offset: start.saturating_add(field.offset) as usize, stride, length },
                ..port
            };
            return Ok(ports.into_iter().zip(&fields).map(shared).collect());
        }
        if !is_private(held_as) || pointer.saturating_add(self.types[ty].scalars) > self.emit.code.rows.into() {
            return Ok(Vec::new());
        }
        let each = (0..length).flat_map(|vertex| ports.iter().map(move |port| Port { vertex, ..port.clone() }));
        Ok(each.zip(pointer as Row..).map(|(port, row)| Port { place: Place::Row(row), ..port }).collect())
    }

    /// What the outermost index of a variable stands for, if it is an array.
    fn rate(&self, id: u32, ty: TypeId, class: u32) -> Rate {
        let has = |decoration| self.decorates(id, ty, decoration);
        let built_in = self.module.decoration((id, None), Decoration::BuiltIn);
        let is_of_vertex = built_in.is_none_or(|built_in| {
            matches!(built_in, BuiltIn::Position | BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance)
        });
        match (self.stage, class) {
            _ if has(Decoration::Patch) || has(Decoration::PerTaskNV) => Rate::Single,
            (Stage::TessellationControl, _)
            | (Stage::TessellationEvaluation | Stage::Geometry, StorageClass::Input)
                if is_of_vertex =>
            {
                Rate::Vertex
            }
            (Stage::Fragment, StorageClass::Input) if has(Decoration::PerVertexKHR) => Rate::Vertex,
            (Stage::Mesh, StorageClass::Output) => match built_in {
                Some(BuiltIn::PrimitiveIndicesNV) => Rate::Single,
                Some(BuiltIn::PositionPerViewNV | BuiltIn::ClipDistancePerViewNV | BuiltIn::CullDistancePerViewNV) => {
                    Rate::Vertex
                }
                _ if is_of_vertex && !has(Decoration::PerPrimitiveEXT) => Rate::Vertex,
                _ => Rate::Primitive,
            },
            _ => Rate::Single,
        }
    }

    /// Whether a variable has a decoration, or a member of its block has.
    fn decorates(&self, variable: u32, ty: TypeId, decoration: u32) -> bool {
        match self.types[ty].shape {
            Shape::Array { element, .. } => self.decorates(variable, element, decoration),
            Shape::Struct { id, ref members }
                if (0..members.len() as u32).any(|member| self.module.has((id, Some(member)), decoration)) =>
            {
                true
            }
            _ => self.module.has((variable, None), decoration),
        }
    }

    fn seek(&self, target: Target, cursor: &mut Cursor) {
        let decoration = |decoration| self.module.decoration(target, decoration);
        cursor.location = decoration(Decoration::Location).unwrap_or(cursor.location);
        cursor.first_component = decoration(Decoration::Component).unwrap_or(0);
        cursor.index = decoration(Decoration::Index).unwrap_or(cursor.index);
        cursor.built_in = decoration(Decoration::BuiltIn).map(|built_in| (built_in, 0));
        cursor.stream = decoration(Decoration::Stream).unwrap_or(cursor.stream);
        cursor.decorations = cursor.decorations.with(decoration);
        cursor.is_flat |= decoration(Decoration::Flat).is_some();
    }

    /// Adds a port for each scalar of a type. The caller says where their values are held.
    fn place(&self, ty: TypeId, cursor: &mut Cursor, ports: &mut Vec<Port>) {
        match self.types[ty].shape {
            _ if self.types[ty].scalars == 0 => {}
            Shape::Array { element, length, is_vector: false, .. } => {
                (0..length.unwrap_or(0)).for_each(|_| self.place(element, cursor, ports));
            }
            Shape::Struct { id, ref members } => {
                let inherited = (cursor.is_flat, cursor.is_used, cursor.stream, cursor.decorations);
                let is_named = |member: Option<u32>| self.variables.used_built_ins.contains(&(id, member));
                for (index, member) in (0..).zip(members) {
                    self.seek((id, Some(index)), cursor);
                    cursor.is_used &= cursor.built_in.is_none() || is_named(Some(index)) || is_named(None);
                    self.place(member.ty, cursor, ports);
                    (cursor.is_flat, cursor.is_used, cursor.stream, cursor.decorations) = inherited;
                }
            }
            // A scalar or a vector takes whole locations, each of four 32-bit components.
            _ => {
                let mut component = cursor.first_component % 4;
                for field in self.types.fields(ty, self.types.size(ty)) {
                    let slot = match &mut cursor.built_in {
                        Some((built_in, placed)) => {
                            Slot::BuiltIn { built_in: *built_in, element: std::mem::replace(placed, *placed + 1) }
                        }
                        None => Slot::Location {
                            location: cursor.location.wrapping_add(component / 4),
                            component: component % 4,
                            index: cursor.index,
                        },
                    };
                    ports.push(Port {
                        slot,
                        ty: field.ty,
                        signed: field.signed,
                        is_flat: cursor.is_flat,
                        is_used: cursor.is_used,
                        decorations: cursor.decorations,
                        rate: Rate::Single,
                        vertex: 0,
                        stream: cursor.stream,
                        place: Place::Row(UNDEFINED),
                    });
                    component += field.ty.width().div_ceil(32);
                }
                cursor.location = cursor.location.wrapping_add(component.div_ceil(4));
            }
        }
    }
}
