//! The operand and result types of one local instruction.

use planish_spec::StorageClass;

use super::typing::{Class, Lanes, Numeric, exactly, is_inhabited, is_type, numeric, pointer, scalar_int, value_type};
use super::{Check, composite, ensure};
use crate::{Class as OpClass, Op, Role, Shape, Type, Value, View};

const RESULT: &str = "its result has the wrong type";
const OPERAND: &str = "an operand has the wrong type";

/// Checks one local instruction against the types of its operands, without allocating. Once it
/// passes, code that knows the opcode may index its operands and rely on their types.
///
/// Scope, jumps and calls need more than one instruction: see [`verify`](crate::verify).
pub fn check_instruction(view: View, at: Value) -> Result<(), &'static str> {
    let (globals, inst, values) = (view.globals, &view.body[at], view.body.values(at));
    let (op, ty) = (inst.op, inst.ty);
    let has_type = op.info().map_or(op == Op::Param, |info| info.has_type);
    ensure(if has_type { is_type(globals, ty) } else { ty == Type::NONE }, "its result type is not valid")?;
    let points_to = |operand: Value, ty: Type| {
        let (_, pointee) = pointer(view, operand)?;
        ensure(pointee == ty || pointee == Type::NONE, "its pointer points to another type")
    };
    let result = || Numeric::of(globals, ty).ok_or(RESULT);
    match op {
        Op::Load => {
            ensure(is_inhabited(globals, ty), RESULT)?;
            points_to(*values.first().ok_or("it has no pointer")?, ty)
        }
        Op::Store => match *values {
            [target, value, ..] => points_to(target, value_type(view, value)?),
            _ => Err("it needs a pointer and a value"),
        },
        Op::CopyMemory => match *values {
            [target, source, ..] => pointer(view, target).and(pointer(view, source)).map(drop),
            _ => Err("it needs two pointers"),
        },
        Op::AccessChain | Op::InBoundsAccessChain => composite::access_chain(view, ty, values),
        Op::Variable => {
            variable(view, ty, values, view.body.literals(at))?;
            ensure(view.body.literals(at) == [StorageClass::Function], "a local variable is in Function storage")
        }
        Op::Cast => {
            ensure(is_inhabited(globals, ty), RESULT)?;
            values.iter().try_for_each(|&value| value_type(view, value).map(drop))
        }
        Op::CopyObject => all_have_type(view, &exactly::<1>(values)?, ty),

        Op::CompositeConstruct => composite::construct(view, ty, values),
        Op::CompositeExtract => {
            let [whole] = exactly(values)?;
            ensure(composite::part_type(globals, value_type(view, whole)?, view.body.literals(at))? == ty, RESULT)
        }
        Op::CompositeInsert => {
            let [part, whole] = exactly(values)?;
            all_have_type(view, &[whole], ty)?;
            all_have_type(view, &[part], composite::part_type(globals, ty, view.body.literals(at))?)
        }
        Op::VectorShuffle => composite::shuffle(view, result()?, values, view.body.literals(at)),
        Op::VectorExtractDynamic => {
            let [vector, index] = exactly(values)?;
            let vector = numeric(view, vector)?;
            ensure(vector.is_vector() && vector.element == ty, OPERAND).and(scalar_int(view, index))
        }
        Op::VectorInsertDynamic => {
            let ([vector, component, index], result) = (exactly(values)?, result()?);
            ensure(result.is_vector(), RESULT)?;
            all_have_type(view, &[vector], ty)?;
            all_have_type(view, &[component], result.element).and(scalar_int(view, index))
        }
        Op::Select => {
            let [condition, yes, no] = exactly(values)?;
            let condition = numeric(view, condition)?;
            let fits = condition.is_scalar() || result().is_ok_and(|result| result.lanes.may_equal(condition.lanes));
            ensure(condition.is_bool() && fits, "its condition has the wrong type")?;
            all_have_type(view, &[yes, no], ty)
        }
        Op::Bitcast => bitcast(view, ty, values),
        Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => {
            let [first, second] = exactly(values)?;
            ensure(globals.shape(ty) == Shape::Struct, RESULT)?;
            let operand = numeric(view, first)?;
            ensure(operand.is_int() && value_type(view, second)? == operand.ty, OPERAND)?;
            composite::members(view, ty, values)
        }
        Op::MatrixTimesScalar if globals.shape(ty) == Shape::Cooperative => Ok(()),
        Op::Transpose | Op::MatrixTimesScalar | Op::VectorTimesMatrix => matrix(view, op, ty, values),
        Op::MatrixTimesVector | Op::MatrixTimesMatrix | Op::OuterProduct => matrix(view, op, ty, values),
        Op::Modf | Op::Frexp => pointer(view, exactly::<2>(values)?[1]).map(drop),

        Op::If => {
            let condition = value_type(view, exactly::<1>(values)?[0])?;
            ensure(globals.shape(condition) == Shape::Bool, "its condition is not a boolean")
        }
        Op::Switch => {
            let selector = value_type(view, exactly::<1>(values)?[0])?;
            ensure(globals.int_width(selector).is_some(), "its selector is not a scalar integer")
        }
        Op::ReturnValue => value_type(view, exactly::<1>(values)?[0]).map(drop),
        Op::SampledImage => {
            let is_part =
                |&part: &Value| value_type(view, part).is_ok_and(|part| globals[part.0].op != Op::TypeSampledImage);
            ensure(globals[ty.0].op == Op::TypeSampledImage, RESULT).and(ensure(values.iter().all(is_part), OPERAND))
        }
        Op::Param => ensure(is_inhabited(globals, ty), RESULT),
        Op::FunctionCall => {
            let callee = values.first().filter(|callee| !callee.is_local());
            let callee = callee.and_then(|callee| globals.code().insts().get(callee.index()));
            ensure(callee.is_some_and(|callee| callee.op == Op::Function), "its callee is not a function")?;
            values[1..].iter().try_for_each(|&argument| value_type(view, argument).map(drop))
        }
        _ => match Rule::of(op) {
            Some((rule, arity)) => {
                ensure(values.len() == arity, "it has the wrong number of operands")?;
                rule.check(view, result()?, values)
            }
            // What has a result but no type is a declaration.
            None if matches!(OpClass::of(op), OpClass::Type | OpClass::Constant | OpClass::Unstructured)
                || (!has_type && op.info().is_some_and(|info| info.has_result)) =>
            {
                Err("it cannot stand in a function's body")
            }
            None => ensure(op.info().is_some() || Role::of(op) != Role::Plain, "the grammar has no such instruction"),
        },
    }
}

#[inline]
fn all_have_type(view: View, values: &[Value], ty: Type) -> Check {
    values.iter().try_for_each(|&value| ensure(value_type(view, value)? == ty, OPERAND))
}

/// Tests operands that are likely to have the type of `hint`.
#[inline]
fn each(view: View, hint: Numeric, values: &[Value], test: impl Fn(Numeric) -> bool) -> Check {
    values.iter().try_for_each(|&value| ensure(test(numeric_like(view, value, hint)?), OPERAND))
}

/// The type of an operand, which need not be decoded again if it is that of `hint`.
#[inline]
fn numeric_like(view: View, operand: Value, hint: Numeric) -> Result<Numeric, &'static str> {
    if value_type(view, operand)? == hint.ty { Ok(hint) } else { numeric(view, operand) }
}

/// A variable, local or global, with or without an initialiser.
pub(super) fn variable(view: View, ty: Type, values: &[Value], literals: &[u32]) -> Check {
    let Shape::Pointer { class, pointee } = view.globals.shape(ty) else { return Err("its type is not a pointer") };
    ensure(literals == [class], "its storage class is not that of its type")?;
    ensure(pointee != Type::NONE, "its pointer is untyped")?;
    all_have_type(view, values, pointee)
}

fn bitcast(view: View, ty: Type, values: &[Value]) -> Check {
    let [operand] = exactly(values)?;
    // The size is unknown for pointers, and for what has no fixed number of components.
    let bits = |ty: Type| match Numeric::of(view.globals, ty) {
        Some(Numeric { class: Class::Bool, .. }) => Err("a boolean has no bits"),
        Some(Numeric { lanes: Lanes::Fixed(lanes), width, .. }) => Ok(Some(u64::from(lanes) * u64::from(width))),
        Some(_) => Ok(None),
        None => ensure(view.globals.storage_class(ty).is_some(), "it needs numbers or pointers").map(|()| None),
    };
    let sizes = bits(ty)?.zip(bits(value_type(view, operand)?)?);
    ensure(sizes.is_none_or(|(to, from)| to == from), "it changes the number of bits")
}

/// Transposes and products, with a vector as a matrix of one column.
fn matrix(view: View, op: Op, ty: Type, values: &[Value]) -> Check {
    let dimensions = |ty: Type| {
        let (column, columns) = match view.globals.shape(ty) {
            Shape::Matrix { column, len } => (column, len),
            _ => (ty, 1),
        };
        let column = Numeric::of(view.globals, column).filter(|column| column.is_float());
        column.map(|column| (column.element, column.lanes, Lanes::Fixed(columns))).ok_or("it needs floats")
    };
    let (element, rows, columns) = dimensions(ty)?;
    let operand = |value: Value| {
        let (own, rows, columns) = dimensions(value_type(view, value)?)?;
        ensure(own == element, OPERAND).map(|()| (rows, columns))
    };
    let agree = |pairs: &[(Lanes, Lanes)]| ensure(pairs.iter().all(|&(a, b)| a.may_equal(b)), "its sizes do not agree");
    let one = Lanes::SCALAR;
    let gives_matrix = !matches!(op, Op::VectorTimesMatrix | Op::MatrixTimesVector);
    ensure(rows != one && (columns != one) == gives_matrix, RESULT)?;
    if op == Op::Transpose {
        let source = operand(exactly::<1>(values)?[0])?;
        return agree(&[(source.0, columns), (source.1, rows)]);
    }
    let [left, right] = exactly(values)?;
    let (left, right) = (operand(left)?, operand(right)?);
    match op {
        Op::MatrixTimesScalar => agree(&[(left.0, rows), (left.1, columns), (right.0, one)]),
        Op::VectorTimesMatrix => agree(&[(left.1, one), (left.0, right.0), (right.1, rows)]),
        Op::OuterProduct => agree(&[(left.1, one), (right.1, one), (left.0, rows), (right.0, columns)]),
        _ => agree(&[(left.0, rows), (left.1, right.0), (right.1, columns)]),
    }
}

/// How the operands of an instruction on scalars and vectors relate to its result.
#[derive(Clone, Copy)]
enum Rule {
    /// Every operand has the result's type.
    Uniform(Class),
    /// Integers of the result's size, signed or not.
    Integer,
    Shift,
    /// Operands of the result's type, then an offset and a count if there are more than one.
    BitField,
    IntCompare,
    FloatTest,
    /// One operand of the result's length.
    Convert {
        from: Family,
        to: Family,
        resizes: bool,
    },
    AnyAll,
    /// A scalar from operands of one type, with the result as its component.
    Reduce,
    VectorTimesScalar,
    Ldexp,
    Refract,
}

#[derive(Clone, Copy)]
enum Family {
    Int,
    Unsigned,
    Float,
}

impl Family {
    fn holds(self, numeric: Numeric) -> bool {
        match self {
            Family::Int => numeric.is_int(),
            Family::Unsigned => numeric.class == Class::Unsigned,
            Family::Float => numeric.is_float(),
        }
    }
}

impl Rule {
    /// An opcode's rule and its number of operands.
    #[inline]
    fn of(op: Op) -> Option<(Rule, usize)> {
        const FLOAT: Rule = Rule::Uniform(Class::Float);
        let convert = |from, to, resizes| (Rule::Convert { from, to, resizes }, 1);
        Some(match op {
            Op::IAdd | Op::ISub | Op::IMul | Op::SDiv | Op::SRem | Op::SMod => (Rule::Integer, 2),
            Op::BitwiseOr | Op::BitwiseXor | Op::BitwiseAnd => (Rule::Integer, 2),
            Op::UMin | Op::SMin | Op::UMax | Op::SMax => (Rule::Integer, 2),
            Op::SNegate | Op::Not | Op::SAbs | Op::SSign => (Rule::Integer, 1),
            Op::FindILsb | Op::FindSMsb | Op::FindUMsb => (Rule::Integer, 1),
            Op::UClamp | Op::SClamp => (Rule::Integer, 3),
            Op::UDiv | Op::UMod => (Rule::Uniform(Class::Unsigned), 2),
            Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::ShiftLeftLogical => (Rule::Shift, 2),
            Op::BitReverse => (Rule::BitField, 1),
            Op::BitFieldSExtract | Op::BitFieldUExtract => (Rule::BitField, 3),
            Op::BitFieldInsert => (Rule::BitField, 4),

            Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod | Op::Atan2 | Op::Pow => (FLOAT, 2),
            Op::FMin | Op::FMax | Op::NMin | Op::NMax | Op::Step | Op::Cross | Op::Reflect => (FLOAT, 2),
            Op::FClamp | Op::NClamp | Op::FMix | Op::SmoothStep | Op::Fma | Op::FmaKHR | Op::FaceForward => (FLOAT, 3),
            Op::FNegate | Op::QuantizeToF16 | Op::Normalize => (FLOAT, 1),
            Op::Dot | Op::Distance => (Rule::Reduce, 2),
            Op::Length => (Rule::Reduce, 1),
            Op::VectorTimesScalar => (Rule::VectorTimesScalar, 2),
            Op::Ldexp => (Rule::Ldexp, 2),
            Op::Refract => (Rule::Refract, 3),

            Op::LogicalEqual | Op::LogicalNotEqual | Op::LogicalOr | Op::LogicalAnd => (Rule::Uniform(Class::Bool), 2),
            Op::LogicalNot => (Rule::Uniform(Class::Bool), 1),
            Op::Any | Op::All => (Rule::AnyAll, 1),
            Op::IsNan | Op::IsInf => (Rule::FloatTest, 1),

            Op::ConvertFToU => convert(Family::Float, Family::Unsigned, false),
            Op::ConvertFToS => convert(Family::Float, Family::Int, false),
            Op::ConvertSToF | Op::ConvertUToF => convert(Family::Int, Family::Float, false),
            Op::UConvert => convert(Family::Int, Family::Unsigned, true),
            Op::SConvert => convert(Family::Int, Family::Int, true),
            Op::FConvert => convert(Family::Float, Family::Float, true),
            Op::BitCount => convert(Family::Int, Family::Int, false),

            _ => match OpClass::of(op) {
                OpClass::IntComparison => (Rule::IntCompare, 2),
                OpClass::FloatComparison => (Rule::FloatTest, 2),
                OpClass::FloatFunction | OpClass::Derivative => (FLOAT, 1),
                _ => return None,
            },
        })
    }

    /// There are as many `values` as [`Rule::of`] asks for.
    #[inline]
    fn check(self, view: View, result: Numeric, values: &[Value]) -> Check {
        let first = numeric_like(view, values[0], result)?;
        let as_long = |operand: Numeric| operand.lanes.may_equal(result.lanes);
        let int_like = |operand: Numeric, other: Numeric| operand.is_int() && operand.width == other.width;
        let rest = &values[1..];
        let (result_fits, first_fits) = match self {
            Rule::Uniform(class) => {
                each(view, first, rest, |operand| operand.is_same(result))?;
                (result.class == class, first.is_same(result))
            }
            Rule::Integer => {
                each(view, first, rest, |operand| int_like(operand, result) && as_long(operand))?;
                (result.is_int(), int_like(first, result) && as_long(first))
            }
            Rule::Shift => {
                each(view, first, rest, |amount| amount.is_int() && as_long(amount))?;
                (result.is_int(), int_like(first, result) && as_long(first))
            }
            Rule::BitField => {
                let (inserted, range) = rest.split_at(rest.len().saturating_sub(2));
                each(view, first, inserted, |operand| operand.is_same(result))?;
                range.iter().try_for_each(|&bound| scalar_int(view, bound))?;
                (result.is_int(), first.is_same(result))
            }
            Rule::IntCompare => {
                each(view, first, rest, |operand| int_like(operand, first) && as_long(operand))?;
                (result.is_bool(), first.is_int() && as_long(first))
            }
            Rule::FloatTest => {
                each(view, first, rest, |operand| operand.is_same(first))?;
                (result.is_bool(), first.is_float() && as_long(first))
            }
            Rule::Convert { from, to, resizes } => {
                // Floats of one width may differ in encoding, and cooperative matrices in use.
                let differs =
                    if first.is_float() { first.element != result.element } else { first.width != result.width };
                ensure(!resizes || differs || result.lanes == Lanes::Cooperative, "it does not change the width")?;
                (to.holds(result), from.holds(first) && as_long(first))
            }
            Rule::AnyAll => (result.is_bool() && result.is_scalar(), first.is_bool() && first.is_vector()),
            Rule::Reduce => {
                each(view, first, rest, |operand| operand.is_same(first))?;
                (result.is_float(), first.element == result.ty)
            }
            Rule::VectorTimesScalar => {
                all_have_type(view, rest, result.element)?;
                (result.is_float() && result.is_vector(), first.is_same(result))
            }
            Rule::Ldexp => {
                each(view, first, rest, |exponent| exponent.is_int() && as_long(exponent))?;
                (result.is_float(), first.is_same(result))
            }
            Rule::Refract => {
                each(view, first, &rest[..1], |normal| normal.is_same(result))?;
                each(view, first, &rest[1..], |ratio| ratio.is_float() && ratio.is_scalar())?;
                (result.is_float(), first.is_same(result))
            }
        };
        ensure(result_fits, RESULT).and(ensure(first_fits, OPERAND))
    }
}
