//! What is known of a scalar integer or boolean: an unsigned interval, and bits that are always 0 or 1.

use planish_ir::opcodes::{is_int_comparison, mirrored};
use planish_ir::{Class, Globals, Marks, Op, Role, Shape, Type, Value, View};
use planish_spec::arith::mask;

use super::built_ins;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: u64,
    pub max: u64,
    /// The bits that may be 1, and those that must be.
    pub may: u64,
    pub must: u64,
}

/// The width of a scalar integer, or 1 for a boolean.
#[inline]
pub fn width_of(globals: &Globals, ty: Type) -> Option<u32> {
    match globals.shape(ty) {
        Shape::Int { width, .. } => Some(width.into()),
        Shape::Bool => Some(1),
        _ => None,
    }
}

impl Range {
    pub const ANYTHING: Range = Range { min: 0, max: u64::MAX, may: u64::MAX, must: 0 };

    #[inline]
    pub fn full(width: u32) -> Range {
        Range { max: mask(width), may: mask(width), ..Range::ANYTHING }
    }

    #[inline]
    pub fn of_type(globals: &Globals, ty: Type) -> Range {
        width_of(globals, ty).map_or(Range::ANYTHING, Range::full)
    }

    /// A constant's value, or else anything of its type.
    #[inline]
    pub fn of_global(globals: &Globals, global: Value) -> Range {
        let Some(width) = width_of(globals, globals[global].ty) else { return Range::ANYTHING };
        globals.as_bits(global).map_or_else(|| Range::full(width), Range::exactly)
    }

    #[inline]
    pub fn exactly(bits: u64) -> Range {
        Range { min: bits, max: bits, may: bits, must: bits }
    }

    #[inline]
    pub fn between(min: u64, max: u64) -> Range {
        // The bits above the highest one that differs are common to the whole interval.
        let varying = u64::MAX.checked_shr((min ^ max).leading_zeros()).unwrap_or(0);
        Range { min, max, may: max | varying, must: min & !varying }
    }

    #[inline]
    fn bits(may: u64, must: u64) -> Range {
        Range { min: must, max: may, may, must }
    }

    #[inline]
    pub fn constant(self) -> Option<u64> {
        (self.min == self.max).then_some(self.min)
    }

    pub fn contains(self, bits: u64) -> bool {
        (self.min..=self.max).contains(&bits) && bits & !self.may == 0 && bits & self.must == self.must
    }

    pub fn is_non_negative(self, width: u32) -> bool {
        self.max <= mask(width) >> 1
    }

    /// Whether every bit that may be 1 in `other` is 1 here.
    pub fn covers(self, other: Range) -> bool {
        other.may & !self.must == 0
    }

    pub fn is_disjoint(self, other: Range) -> bool {
        self.may & other.may == 0
    }

    pub fn union(self, other: Range) -> Range {
        Range {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            may: self.may | other.may,
            must: self.must & other.must,
        }
    }

    /// What both say, unless they contradict each other.
    #[inline]
    pub fn intersection(self, other: Range) -> Option<Range> {
        let (may, must) = (self.may & other.may, self.must | other.must);
        let (min, max) = (self.min.max(other.min).max(must), self.max.min(other.max).min(may));
        (min <= max && must & !may == 0).then_some(Range { min, max, may, must })
    }

    /// Both hold of code that runs, so they contradict each other only in code that does not.
    #[inline]
    pub fn and(self, other: Range) -> Range {
        self.intersection(other).unwrap_or(self)
    }

    /// The answer of an integer comparison, if it is the same for all operands in these ranges.
    pub fn compare(op: Op, a: Range, b: Range, width: u32) -> Option<bool> {
        match op {
            Op::IEqual if a.intersection(b).is_none() => Some(false),
            Op::IEqual => Some(a.constant()? == b.constant()?),
            Op::INotEqual => Range::compare(Op::IEqual, a, b, width).map(|equal| !equal),
            Op::ULessThan => (a.max < b.min).then_some(true).or((a.min >= b.max).then_some(false)),
            Op::SLessThan => Range::compare(Op::ULessThan, a.biased(width), b.biased(width), width),
            Op::ULessThanEqual => Range::compare(Op::ULessThan, b, a, width).map(|less| !less),
            Op::SLessThanEqual => Range::compare(Op::SLessThan, b, a, width).map(|less| !less),
            _ => Range::compare(mirrored(op), b, a, width),
        }
    }

    /// The interval with its sign bit flipped, so that unsigned order on it is signed order on `self`.
    fn biased(self, width: u32) -> Range {
        let sign = 1 << (width - 1);
        if (self.min ^ self.max) & sign == 0 {
            Range::between(self.min ^ sign, self.max ^ sign)
        } else {
            Range::full(width)
        }
    }

    /// What `self op other` being true adds to `self`.
    pub fn given(self, op: Op, other: Range, width: u32) -> Range {
        let (top, positive) = (mask(width), mask(width) >> 1);
        let both_positive = self.max <= positive && other.max <= positive;
        let within = |min: u64, max: u64| if min <= max { self.and(Range::between(min, max)) } else { self };
        match op {
            Op::IEqual => self.and(other),
            Op::INotEqual if other.constant() == Some(self.min) => within(self.min.saturating_add(1), top),
            Op::ULessThan => within(0, other.max.saturating_sub(1)),
            Op::ULessThanEqual => within(0, other.max),
            Op::UGreaterThan => within(other.min.saturating_add(1), top),
            Op::UGreaterThanEqual => within(other.min, top),
            Op::SLessThan if both_positive => self.given(Op::ULessThan, other, width),
            Op::SLessThanEqual if both_positive => self.given(Op::ULessThanEqual, other, width),
            Op::SGreaterThan if other.max <= positive => within(other.min + 1, positive),
            Op::SGreaterThanEqual if other.max <= positive => within(other.min, positive),
            _ => self,
        }
    }

    /// The range of a binary operation on integers of this width.
    #[inline]
    pub fn binary(op: Op, a: Range, b: Range, width: u32) -> Range {
        let (full, top) = (Range::full(width), mask(width));
        let fitting =
            |min: u64, max: Option<u64>| max.filter(|&max| max <= top).map_or(full, |max| Range::between(min, max));
        let multiple = |zeros: u32| Range::bits(u64::MAX.checked_shl(zeros).unwrap_or(0) & top, 0);
        let (a_zeros, b_zeros) = (a.may.trailing_zeros(), b.may.trailing_zeros());
        let both_positive = a.is_non_negative(width) && b.is_non_negative(width);
        let shift = b.constant().filter(|&shift| shift < width.into());
        match op {
            Op::IAdd if a.may & b.may == 0 => {
                Range::between(a.min + b.min, a.max + b.max).and(Range::bits(a.may | b.may, a.must | b.must))
            }
            Op::IAdd => {
                fitting(a.min.wrapping_add(b.min), a.max.checked_add(b.max)).and(multiple(a_zeros.min(b_zeros)))
            }
            Op::ISub if a.min >= b.max => {
                Range::between(a.min - b.max, a.max - b.min).and(multiple(a_zeros.min(b_zeros)))
            }
            Op::ISub => multiple(a_zeros.min(b_zeros)),
            Op::IMul => fitting(a.min.wrapping_mul(b.min), a.max.checked_mul(b.max)).and(multiple(a_zeros + b_zeros)),
            Op::UDiv if b.min > 0 => Range::between(a.min / b.max, a.max / b.min),
            Op::UMod if b.constant().is_some_and(u64::is_power_of_two) => {
                Range::binary(Op::BitwiseAnd, a, Range::exactly(b.min - 1), width)
            }
            Op::UMod if b.min > 0 => Range::between(0, a.max.min(b.max - 1)),
            Op::SDiv if both_positive => Range::binary(Op::UDiv, a, b, width),
            Op::SRem | Op::SMod if both_positive => Range::binary(Op::UMod, a, b, width),
            Op::BitwiseAnd => Range::bits(a.may & b.may, a.must & b.must).and(Range::between(0, a.max.min(b.max))),
            Op::BitwiseOr => Range::bits(a.may | b.may, a.must | b.must),
            Op::BitwiseXor => Range::bits((a.may | b.may) & !(a.must & b.must), (a.must & !b.may) | (b.must & !a.may)),
            Op::ShiftLeftLogical if b.max < width.into() => {
                let interval = fitting(a.min << b.min, a.max.checked_mul(1 << b.max));
                shift.map_or(interval, |shift| Range::bits(a.may << shift & top, a.must << shift & top).and(interval))
            }
            Op::ShiftRightLogical if b.max < width.into() => {
                let interval = Range::between(a.min >> b.max, a.max >> b.min);
                shift.map_or(interval, |shift| interval.and(Range::bits(a.may >> shift, a.must >> shift)))
            }
            Op::ShiftRightArithmetic if a.is_non_negative(width) => Range::binary(Op::ShiftRightLogical, a, b, width),
            Op::UMin => Range::between(a.min.min(b.min), a.max.min(b.max)),
            Op::UMax => Range::between(a.min.max(b.min), a.max.max(b.max)),
            Op::SMin if both_positive => Range::binary(Op::UMin, a, b, width),
            Op::SMax if both_positive => Range::binary(Op::UMax, a, b, width),
            Op::SMax if a.is_non_negative(width) || b.is_non_negative(width) => Range::between(0, top >> 1),
            _ => full,
        }
    }

    /// The range of an instruction's result, given a way to ask for those of its operands.
    #[inline]
    pub fn of_instruction(
        view: View,
        inst: &planish_ir::Inst,
        operands: &[Value],
        literals: &[u32],
        range: impl Fn(Value) -> Range,
    ) -> Range {
        let Some(width) = width_of(view.globals, inst.ty) else { return Range::ANYTHING };
        let full = Range::full(width);
        // A relaxed operation may see only the low bits of its operands.
        if view.globals.notes.marks(inst.decorations).contains(Marks::RELAXED) {
            return full;
        }
        let operand_width = || view.globals.int_width(view.ty(operands[0]));
        match (inst.op, operands) {
            (Op::Select, &[_, a, b]) => range(a).union(range(b)),
            (Op::CopyObject, &[a]) => range(a),
            (Op::Bitcast, &[a]) if operand_width() == Some(width) => range(a),
            (Op::UConvert | Op::SConvert, &[a]) => match (range(a), operand_width()) {
                (a, Some(from)) if from < width && inst.op == Op::SConvert && !a.is_non_negative(from) => full,
                (a, Some(_)) if a.max <= full.max => a,
                (a, _) => Range::bits(a.may & full.may, a.must & full.may),
            },
            (Op::Load | Op::CompositeExtract, &[source]) if width == 32 => {
                built_ins::limit_of_read(view, inst.op, source, literals)
                    .map_or(full, |max| Range::between(0, max.into()))
            }
            (Op::BitCount, _) => Range::between(0, 64),
            (Op::BitFieldUExtract, &[_, offset, count]) => match (range(offset).max, range(count).max) {
                (offset, count) if count > 0 && offset.saturating_add(count) <= width.into() => {
                    Range::full(count as u32)
                }
                _ => full,
            },
            (Op::UClamp | Op::SClamp, &[_, low, high]) => match (range(low), range(high)) {
                (low, high) if low.max <= high.min && (inst.op == Op::UClamp || high.is_non_negative(width)) => {
                    Range::between(low.min, high.max)
                }
                _ => full,
            },
            (op, &[a, b]) if is_int_comparison(op) => operand_width()
                .and_then(|width| Range::compare(op, range(a), range(b), width))
                .map_or(full, |answer| Range::exactly(answer.into())),
            (op, &[a, b]) if width > 1 && is_arithmetic(op) => Range::binary(op, range(a), range(b), width),
            _ => full,
        }
    }

    /// The range of a value wherever it is computed, from a few levels of its definition.
    pub fn of_value(view: View, value: Value) -> Range {
        fn within(view: View, value: Value, depth: u32) -> Range {
            if !value.is_local() {
                Range::of_global(view.globals, value)
            } else if depth == 0 || view.body.role(value) != Role::Plain {
                Range::of_type(view.globals, view.ty(value))
            } else {
                Range::of_instruction(view, view.inst(value), view.values(value), view.literals(value), |operand| {
                    within(view, operand, depth - 1)
                })
            }
        }
        within(view, value, 4)
    }
}

fn is_arithmetic(op: Op) -> bool {
    matches!(Class::of(op), Class::Integer | Class::Shift | Class::Bitwise)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shifts_by_a_range_of_amounts() {
        let ranges = || (0..=255).flat_map(|min| [0, 1, 6, 255].map(|more| (min, (min + more).min(255))));
        for ((min, max), least) in ranges().flat_map(|range| (0..9).map(move |least| (range, least))) {
            for most in least..9 {
                let range =
                    Range::binary(Op::ShiftLeftLogical, Range::between(min, max), Range::between(least, most), 8);
                for (value, amount) in (min..=max).flat_map(|value| (least..=most).map(move |amount| (value, amount))) {
                    // A shift by the width or more may give anything.
                    let holds =
                        if amount < 8 { range.contains(value << amount & 255) } else { range == Range::full(8) };
                    assert!(holds, "{value} << {amount} is not in {range:?}");
                }
            }
        }
    }
}
