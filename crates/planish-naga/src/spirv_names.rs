//! The names of SPIR-V's enumerants, for messages.

use planish_spec::grammar::{Enumeration, Kind, Operand};
use planish_spec::{Decoration, Op};

/// The name of a case of the first enumeration among these operands.
fn name_among(operands: &[Operand], value: u32) -> String {
    let case = enumeration_among(operands).and_then(|enumeration| enumeration.case(value));
    case.map_or_else(|| value.to_string(), |case| case.name.into())
}

fn enumeration_among(operands: &[Operand]) -> Option<&'static Enumeration> {
    operands.iter().find_map(|operand| match *operand {
        Operand::One(Kind::Enum(index)) | Operand::Optional(Kind::Enum(index)) => Some(Enumeration::get(index)),
        _ => None,
    })
}

/// The name of a case of the first enumeration that `op` takes.
pub fn case_name(op: Op, value: u32) -> String {
    name_among(op.info().map_or(&[], |info| info.operands), value)
}

pub fn built_in_name(value: u32) -> String {
    let decoration = Op::Decorate.info().and_then(|info| enumeration_among(info.operands)?.case(Decoration::BuiltIn));
    name_among(decoration.map_or(&[], |case| case.parameters), value)
}
