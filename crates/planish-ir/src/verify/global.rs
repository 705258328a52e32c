//! The operands of one type, constant or other global.

use super::typing::{Numeric, is_inhabited, is_type, scalar_int};
use super::{Check, composite, ensure, instruction};
use crate::{Code, Globals, Op, Shape, Type, Value, View};

pub(super) fn exists(globals: &Globals, value: Value) -> bool {
    !value.is_local() && value.index() < globals.len()
}

/// Checks one global against those that it refers to. Once all of them pass, no type contains
/// itself except through a pointer, and no constant does at all.
pub fn check_global(globals: &Globals, at: Value) -> Result<(), &'static str> {
    let (inst, values, literals) = (&globals[at], globals.values(at), globals.literals(at));
    let info = inst
        .op
        .info()
        .filter(|info| info.has_result || info.op.is_graph_statement())
        .ok_or("it does not declare anything")?;
    let ty = inst.ty;
    ensure(if info.has_type { is_type(globals, ty) } else { ty == Type::NONE }, "its result type is not valid")?;
    ensure(values.iter().all(|&value| exists(globals, value)), "an operand is not a global")?;

    // Functions, and notes that refer to them, are written after all that a type, a constant or a variable may use.
    let is_data = globals.shape(Type(at)) != Shape::None
        || matches!(inst.op, Op::Variable | Op::ConstantComposite | Op::SpecConstantComposite | Op::SpecConstantOp)
        || matches!(inst.op, Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT);
    let is_late = |&value: &Value| matches!(globals[value].op, Op::Function | Op::ExtInst);
    ensure(!is_data || !values.iter().any(is_late), "an operand is a function or a note")?;

    let no_body = Code::default();
    let view = View::new(globals, &no_body);
    if globals.shape(Type(at)) != Shape::None {
        return check_type(view, at);
    }
    let declared_earlier = || ensure(values.iter().all(|&value| value < at), "an operand is declared after it");
    match inst.op {
        Op::ConstantTrue | Op::ConstantFalse | Op::SpecConstantTrue | Op::SpecConstantFalse => {
            ensure(globals.shape(ty) == Shape::Bool, "its type is not boolean")
        }
        Op::Constant | Op::SpecConstant => {
            let number = Numeric::of(globals, ty).filter(|number| number.is_scalar() && !number.is_bool());
            let words = number.ok_or("its type is not a scalar number")?.width.div_ceil(32);
            ensure(literals.len() == words as usize, "its value is not as wide as its type")
        }
        Op::ConstantComposite | Op::SpecConstantComposite => {
            declared_earlier().and(composite::members(view, ty, values))
        }
        Op::SpecConstantOp | Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
            declared_earlier()
        }
        Op::ConstantNull | Op::Undef => ensure(is_inhabited(globals, ty), "its type has no values"),
        Op::Variable => instruction::variable(view, ty, values, literals),
        Op::Foreign | Op::Cast => Err("it can stand only in a function's body"),
        Op::Function => ensure(literals.len() == 1, "it has no index"),
        _ => Ok(()),
    }
}

fn check_type(view: View, at: Value) -> Check {
    let globals = view.globals;
    let values = globals.values(at);
    let is_declared = |&part: &Value| part < at || globals.storage_class(Type(part)).is_some();
    ensure(values.iter().all(is_declared), "only a pointer type can be used before it is declared")?;
    let holds = |member: Type| ensure(is_inhabited(globals, member), "a member is not a type that has values");
    match globals.shape(Type(at)) {
        Shape::Vector { element, len } => {
            ensure(Numeric::of(globals, element).is_some_and(Numeric::is_scalar), "its components are not scalars")?;
            ensure(len > 0, "a vector has no components")
        }
        Shape::Matrix { column, len } => {
            let is_column = |column: Numeric| column.is_float() && column.is_vector();
            ensure(Numeric::of(globals, column).is_some_and(is_column), "its columns are not vectors of floats")?;
            ensure((2..=4).contains(&len), "a matrix has 2 to 4 columns")
        }
        Shape::Array { element, len } => {
            ensure(len != Some(0), "its length is zero")?;
            values[1..].iter().try_for_each(|&len| scalar_int(view, len)).and(holds(element))
        }
        Shape::Struct => values.iter().try_for_each(|&member| holds(Type(member))),
        _ if matches!(globals[at].op, Op::TypePointer | Op::TypeFunction) => {
            ensure(values.iter().all(|&part| is_type(globals, Type(part))), "an operand is not a type")
        }
        _ => Ok(()),
    }
}
