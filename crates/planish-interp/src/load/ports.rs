//! Finds the location or the built-in of each scalar of the input and output variables.

use planish_spec::{Decoration, StorageClass};

use super::module::Target;
use super::{Loader, Result};
use crate::code::Row;
use crate::error::unsupported;
use crate::interface::case_name;
use crate::run::is_position;
use crate::types::Shape;
use crate::{Port, Slot, Stage, TypeId};

/// Where the next scalar goes.
#[derive(Clone, Copy)]
struct Cursor {
    row: Row,
    location: u32,
    first_component: u32,
    index: u32,
    /// The built-in, and how many of its scalars have been placed.
    built_in: Option<(u32, u32)>,
    is_flat: bool,
}

impl Loader<'_> {
    /// The inputs that the caller must give, and the outputs. The machine gives the other inputs.
    pub(super) fn ports(&mut self, interface: &[u32], stage: Stage) -> Result<(Vec<Port>, Vec<Port>)> {
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for id in interface {
            let Some(variable) = self.values.get(id).cloned() else { continue };
            let (class, ty) = self.pointer_type(variable.ty)?;
            let (ports, Some(row)) = (
                match class {
                    StorageClass::Input => &mut inputs,
                    StorageClass::Output => &mut outputs,
                    _ => continue,
                },
                self.emit.known(variable.terms[0]),
            ) else {
                continue;
            };
            self.fields(ty)?;
            let mut cursor =
                Cursor { row: row as Row, location: 0, first_component: 0, index: 0, built_in: None, is_flat: false };
            if row.saturating_add(self.types[ty].scalars) <= self.emit.code.rows.into() {
                self.seek((*id, None), &mut cursor);
                self.place(ty, &mut cursor, ports);
            }
        }
        let mut given = Vec::new();
        for port in inputs {
            match port.slot {
                Slot::BuiltIn { built_in, element } if is_position(built_in) => {
                    self.needs.built_ins.push((port.row, built_in, element))
                }
                Slot::BuiltIn { built_in, .. } if stage == Stage::Compute => {
                    return unsupported(format!("the built-in {}", case_name("BuiltIn", built_in)));
                }
                _ => given.push(port),
            }
        }
        Ok((given, outputs))
    }

    fn seek(&self, target: Target, cursor: &mut Cursor) {
        let decoration = |decoration| self.module.decoration(target, decoration);
        cursor.location = decoration(Decoration::Location).unwrap_or(cursor.location);
        cursor.first_component = decoration(Decoration::Component).unwrap_or(0);
        cursor.index = decoration(Decoration::Index).unwrap_or(cursor.index);
        cursor.built_in = decoration(Decoration::BuiltIn).map(|built_in| (built_in, 0));
        cursor.is_flat |= decoration(Decoration::Flat).is_some();
    }

    fn place(&self, ty: TypeId, cursor: &mut Cursor, ports: &mut Vec<Port>) {
        match self.types[ty].shape {
            _ if self.types[ty].scalars == 0 => {}
            Shape::Array { element, length, is_vector: false, .. } => {
                (0..length.unwrap_or(0)).for_each(|_| self.place(element, cursor, ports));
            }
            Shape::Struct { id, ref members } => {
                let is_flat = cursor.is_flat;
                for (index, member) in (0..).zip(members) {
                    self.seek((id, Some(index)), cursor);
                    self.place(member.ty, cursor, ports);
                    cursor.is_flat = is_flat;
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
                        row: cursor.row,
                    });
                    cursor.row += 1;
                    component += field.ty.width().div_ceil(32);
                }
                cursor.location = cursor.location.wrapping_add(component.div_ceil(4));
            }
        }
    }
}
