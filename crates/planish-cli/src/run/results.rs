//! Printing and saving what a run left.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use planish::interp::{
    Action, Buffer, Descriptor, DescriptorKind, Effect, Field, Interface, Number, Report, Scalar, Slot, Types,
};
use planish_spec::literal;

use super::data::texel_fields;
use super::npy;

/// The most values that are printed of one buffer.
const MAX_SHOWN: usize = 4096;

/// A buffer or an image after the run.
pub struct Contents<'a> {
    pub descriptor: &'a Descriptor,
    pub types: &'a Types,
    pub buffer: &'a Buffer,
}

fn format_value(ty: Scalar, signed: bool, bits: Option<u64>) -> String {
    bits.map_or("undefined".into(), |bits| literal::format(Number { ty, bits }, signed))
}

impl Contents<'_> {
    /// The fields within the first `bytes` bytes.
    fn fields(&self, bytes: usize) -> Vec<Field> {
        let bytes = bytes.min(self.buffer.bytes().len()) as u64;
        match (self.descriptor.kind, self.buffer.extent()) {
            (DescriptorKind::Buffer(ty), _) => self.types.fields(ty, bytes),
            (DescriptorKind::Image(ty), Some(extent)) => texel_fields(ty, extent).take(bytes as usize / 4).collect(),
            _ => Vec::new(),
        }
    }

    fn value(&self, field: &Field) -> Option<u64> {
        self.buffer.get(field.offset as usize, field.size())
    }

    /// The fields that are printed, and whether there are more.
    fn shown(&self) -> (Vec<Field>, bool) {
        let mut fields = self.fields(16 * MAX_SHOWN);
        let is_cut = fields.len() > MAX_SHOWN || self.buffer.bytes().len() > 16 * MAX_SHOWN;
        fields.truncate(MAX_SHOWN);
        (fields, is_cut)
    }

    /// How many of its bytes are printed.
    pub fn shown_bytes(&self) -> usize {
        self.shown().0.last().map_or(0, |field| field.offset as usize + field.size())
    }

    /// A line for each member.
    pub fn text(&self) -> String {
        let member = |field: &Field| match self.descriptor.kind {
            DescriptorKind::Buffer(ty) => {
                self.types.path(ty, field.offset).split(['.', '[']).nth(1).unwrap_or_default().to_owned()
            }
            _ => "texels".into(),
        };
        let (fields, is_cut) = self.shown();
        let mut text = format!("{}\n", self.descriptor);
        for fields in fields.chunk_by(|a, b| member(a) == member(b)) {
            let values: Vec<String> =
                fields.iter().map(|field| format_value(field.ty, field.signed, self.value(field))).collect();
            // WGSL's arrays are in blocks whose one member has no name.
            let name = Some(member(&fields[0])).filter(|name| name != "0").unwrap_or("values".into());
            let _ = writeln!(text, "  {name} = {}", values.join(", "));
        }
        text + if is_cut { "  ... (--save writes all of it)\n" } else { "" }
    }

    /// The file that `--save` writes. `shape` is that of the data that the buffer was given.
    pub fn file(&self, path: &Path, shape: &[u64]) -> Result<Vec<u8>> {
        if !npy::has_extension(path) {
            return Ok(self.buffer.bytes().to_vec());
        }
        let fields = self.fields(usize::MAX);
        let (ty, signed) = fields.first().map_or((Scalar::Int(32), false), |field| (field.ty, field.signed));
        let is_uniform = fields.iter().all(|field| (field.ty, field.signed) == (ty, signed));
        ensure!(
            is_uniform,
            "its members have several types, and a .npy file has one; give another extension for raw bytes"
        );
        let values = fields
            .iter()
            .map(|field| self.value(field))
            .collect::<Option<Vec<u64>>>()
            .context("some of its values are undefined")?;
        let shape = match (self.descriptor.kind, self.buffer.extent()) {
            (DescriptorKind::Image(ty), Some(_)) => {
                [&shape[..ty.axes() + usize::from(ty.is_arrayed || ty.is_cube())], &[4]].concat()
            }
            _ if shape.iter().product::<u64>() == values.len() as u64 => shape.to_vec(),
            _ => vec![values.len() as u64],
        };
        npy::write(&shape, ty, signed, &values)
    }
}

/// A line for each word of a buffer, from byte `start` on, that a run has changed.
pub fn changed_words(name: &str, before: &Buffer, after: &Buffer, start: usize) -> String {
    let mut text = String::new();
    for offset in (start / 4 * 4..after.bytes().len()).step_by(4) {
        let size = (after.bytes().len() - offset).min(4);
        if !after.matches_within(before, offset..offset + size) {
            let value = after.get(offset, size).map_or("undefined".into(), |bits| format!("{bits:#010x}"));
            let _ = writeln!(text, "byte {offset} of {name} = {value}");
        }
    }
    text
}

/// What a shader printed or handed on, and then the outputs of each invocation, vertex, primitive or patch.
pub fn report_text(report: &Report, interface: &Interface) -> String {
    let mut text: String = report.effects.iter().map(effect_line).collect();
    for (label, outputs) in report.labels.iter().zip(&report.outputs) {
        let _ = writeln!(text, "{label}{}", if outputs.is_none() { " is discarded" } else { "" });
        let ports: Vec<_> = interface.outputs.iter().zip(outputs.iter().flatten()).collect();
        let variable = |slot: Slot| match slot {
            Slot::Location { location, index: index @ 1.., .. } => format!("location {location}, index {index}"),
            _ => slot.to_string().split([',', '[']).next().unwrap_or_default().to_owned(),
        };
        for ports in ports
            .chunk_by(|a, b| variable(a.0.slot) == variable(b.0.slot))
            .filter(|ports| ports.iter().any(|(_, bits)| bits.is_some()))
        {
            let values: Vec<String> =
                ports.iter().map(|&(port, &bits)| format_value(port.ty, port.signed, bits)).collect();
            let _ = writeln!(text, "  {} = {}", variable(ports[0].0.slot), values.join(", "));
        }
    }
    text
}

fn effect_line(Effect { invocation, action, values }: &Effect) -> String {
    if let Action::Print(format) = action {
        return printed_line(format, values);
    }
    let text = |value: &Option<Number>| value.map_or("undefined".into(), |number| literal::format(number, false));
    format!("invocation {invocation}: {action}({})\n", values.iter().map(text).collect::<Vec<_>>().join(", "))
}

/// Formats a `DebugPrintf`, ignoring widths and precisions.
fn printed_line(format: &str, values: &[Option<Number>]) -> String {
    let mut line = String::new();
    let mut rest = format;
    let mut values = values.iter();
    while let Some((before, after)) = rest.split_once('%') {
        let Some(end) = after.find(['%', 'd', 'i', 'o', 'u', 'x', 'X', 'a', 'A', 'e', 'E', 'f', 'F', 'g', 'G', 'p'])
        else {
            break;
        };
        let (conversion, later) = after.split_at(end + 1);
        let count = conversion.split_once('v').and_then(|(_, count)| count.chars().next()?.to_digit(10)).unwrap_or(1);
        let format_value = |value: &Option<Number>| match value {
            Some(number) if conversion.ends_with(['x', 'X', 'p']) => format!("{:x}", number.bits),
            _ => value.map_or("undefined".into(), |number| literal::format(number, conversion.ends_with(['d', 'i']))),
        };
        let formatted = if conversion == "%" {
            "%".into()
        } else {
            values.by_ref().take(count as usize).map(format_value).collect::<Vec<_>>().join(", ")
        };
        line += before;
        line += &formatted;
        rest = later;
    }
    line + rest.trim_end_matches('\n') + "\n"
}
