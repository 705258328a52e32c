//! The types of instructions that build composites, take them apart or point into them.

use super::typing::{Lanes, Numeric, exactly, hidden_element, numeric, pointer, scalar_int, value_type};
use super::{Check, ensure};
use crate::{Globals, Shape, Type, Value, View};

const WRONG_COUNT: &str = "it has the wrong number of members";
const WRONG_MEMBER: &str = "a member has the wrong type";

/// `values` are the members of a `ty`, one for one.
pub(super) fn members(view: View, ty: Type, values: &[Value]) -> Check {
    let globals = view.globals;
    if hidden_element(globals, ty).is_some() {
        return values.iter().try_for_each(|&value| value_type(view, value).map(drop));
    }
    let has_members = globals.shape(ty) == Shape::Struct || globals.member_type(ty, 0).is_some();
    ensure(has_members, "its type is not a composite")?;
    ensure(globals.member_count(ty).is_none_or(|count| count as usize == values.len()), WRONG_COUNT)?;
    for (index, &value) in (0..).zip(values) {
        ensure(globals.member_type(ty, index) == Some(value_type(view, value)?), WRONG_MEMBER)?;
    }
    Ok(())
}

pub(super) fn construct(view: View, ty: Type, values: &[Value]) -> Check {
    let Shape::Vector { element, len } = view.globals.shape(ty) else { return members(view, ty, values) };
    let mut total = Some(0u64);
    for &value in values {
        let part = numeric(view, value)?;
        ensure(part.element == element && part.lanes != Lanes::Cooperative, WRONG_MEMBER)?;
        total = total.zip(fixed(part)).map(|(total, lanes)| total + lanes);
    }
    ensure(values.len() >= 2 && total.is_none_or(|total| total == u64::from(len)), WRONG_COUNT)
}

/// The type of the part of a `ty` that these literal indices name.
#[inline]
pub(super) fn part_type(globals: &Globals, ty: Type, path: &[u32]) -> Result<Type, &'static str> {
    ensure(!path.is_empty(), "it has no index")?;
    path.iter().try_fold(ty, |ty, &index| {
        ensure(globals.member_count(ty).is_none_or(|count| index < count), "an index is out of range")?;
        step(globals, ty, index)
    })
}

#[inline]
fn step(globals: &Globals, ty: Type, index: u32) -> Result<Type, &'static str> {
    globals.member_type(ty, index).or_else(|| hidden_element(globals, ty)).ok_or("an index names no member")
}

pub(super) fn access_chain(view: View, ty: Type, values: &[Value]) -> Check {
    let globals = view.globals;
    let (&base, indices) = values.split_first().ok_or("it has no base")?;
    let (class, mut reached) = pointer(view, base)?;
    ensure(globals.storage_class(ty) == Some(class), "its result is not a pointer of the base's storage class")?;
    for &index in indices {
        scalar_int(view, index)?;
        if reached == Type::NONE {
            continue;
        }
        let member = match globals.shape(reached) {
            Shape::Struct => globals.as_int(index).ok_or("an index into a struct is not a constant")?,
            _ => 0,
        };
        reached = step(globals, reached, u32::try_from(member).unwrap_or(u32::MAX))?;
    }
    let agrees = reached == Type::NONE || globals.pointee(ty).is_none_or(|pointee| pointee == reached);
    ensure(agrees, "its result does not point to the type that its indices reach")
}

pub(super) fn shuffle(view: View, result: Numeric, values: &[Value], components: &[u32]) -> Check {
    let [first, second] = exactly(values)?;
    let (first, second) = (numeric(view, first)?, numeric(view, second)?);
    let agrees = |vector: Numeric| vector.is_vector() && vector.element == result.element;
    ensure(agrees(result) && agrees(first) && agrees(second), "it needs vectors of one component type")?;
    ensure(result.lanes.may_equal(Lanes::Fixed(components.len() as u32)), "it has the wrong number of components")?;
    let Some((first, second)) = fixed(first).zip(fixed(second)) else { return Ok(()) };
    let in_range = |&component: &u32| component == u32::MAX || u64::from(component) < first + second;
    ensure(components.iter().all(in_range), "a component is out of range")
}

fn fixed(numeric: Numeric) -> Option<u64> {
    if let Lanes::Fixed(lanes) = numeric.lanes { Some(lanes.into()) } else { None }
}
