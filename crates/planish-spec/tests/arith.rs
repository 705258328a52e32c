//! Scalar arithmetic against Rust's own: exhaustively at 8 bits, and on edge values at other widths.

use planish_spec::Op;
use planish_spec::arith::{Number, Scalar, decode_float, encode_float, evaluate, int_extended, is_normal_or_zero};

/// Every value of 8 bits; for wider types, each power of two with its neighbours and their negations.
fn samples(width: u32) -> Vec<u64> {
    if width == 8 {
        return (0..256).collect();
    }
    let near_powers = (0..width).flat_map(|power| [(1u64 << power) - 1, 1 << power, (1 << power) + 1]);
    let all = near_powers.chain([u64::from(width), 0x1234_5678_9ABC_DEF1]).flat_map(|x| [x, x.wrapping_neg()]);
    all.map(|x| x << (64 - width) >> (64 - width)).collect()
}

fn on_ints(op: Op, result: Scalar, width: u32, operands: &[u64]) -> Option<u64> {
    evaluate(op, result, &operands.iter().map(|&bits| Number { ty: Scalar::Int(width), bits }).collect::<Vec<_>>())
}

macro_rules! integer_test {
    ($name:ident, $u:ty, $i:ty, $wide_u:ty, $wide_i:ty) => {
        #[test]
        fn $name() {
            const WIDTH: u32 = <$u>::BITS;
            let samples = samples(WIDTH);
            for a in samples.iter().map(|&a| a as $u) {
                let x = a as $i;
                let last_set = |bits: $u| (0..WIDTH).rev().find(|bit| bits >> bit & 1 == 1).map_or(!0, |bit| bit as $u);
                for (op, expected) in [
                    (Op::SNegate, x.wrapping_neg() as $u),
                    (Op::Not, !a),
                    (Op::SAbs, x.wrapping_abs() as $u),
                    (Op::SSign, x.signum() as $u),
                    (Op::BitReverse, a.reverse_bits()),
                    (Op::BitCount, a.count_ones() as $u),
                    (Op::FindILsb, if a == 0 { !0 } else { a.trailing_zeros() as $u }),
                    (Op::FindUMsb, last_set(a)),
                    (Op::FindSMsb, last_set(if x < 0 { !a } else { a })),
                ] {
                    assert_eq!(on_ints(op, Scalar::Int(WIDTH), WIDTH, &[a.into()]), Some(expected.into()), "{op} {a}");
                }
                for (op, result, expected) in [
                    (Op::UConvert, Scalar::Int(16), u64::from(a as u16)),
                    (Op::SConvert, Scalar::Int(32), u64::from(x as i32 as u32)),
                    (Op::SConvert, Scalar::Int(64), x as i64 as u64),
                    (Op::ConvertUToF, Scalar::Float(32), (a as f32).to_bits().into()),
                    (Op::ConvertSToF, Scalar::Float(32), (x as f32).to_bits().into()),
                    (Op::ConvertSToF, Scalar::Float(64), (x as f64).to_bits()),
                ] {
                    assert_eq!(on_ints(op, result, WIDTH, &[a.into()]), Some(expected), "{op} {a}");
                }
                for b in samples.iter().map(|&b| b as $u) {
                    let (y, amount) = (b as $i, u32::try_from(u128::from(b)).unwrap_or(u32::MAX));
                    let signed = |value: Option<$i>| value.map(|value| value as $u);
                    let remainder = signed(x.checked_rem(y)).filter(|_| !x.is_negative() && !y.is_negative());
                    let operands = [a.into(), b.into()];
                    for (op, expected) in [
                        (Op::IAdd, Some(a.wrapping_add(b))),
                        (Op::ISub, Some(a.wrapping_sub(b))),
                        (Op::IMul, Some(a.wrapping_mul(b))),
                        (Op::UDiv, a.checked_div(b)),
                        (Op::UMod, a.checked_rem(b)),
                        (Op::SDiv, signed(x.checked_div(y))),
                        (Op::SRem, remainder),
                        (Op::SMod, remainder),
                        (Op::ShiftLeftLogical, a.checked_shl(amount)),
                        (Op::ShiftRightLogical, a.checked_shr(amount)),
                        (Op::ShiftRightArithmetic, signed(x.checked_shr(amount))),
                        (Op::BitwiseAnd, Some(a & b)),
                        (Op::BitwiseOr, Some(a | b)),
                        (Op::BitwiseXor, Some(a ^ b)),
                        (Op::UMin, Some(a.min(b))),
                        (Op::UMax, Some(a.max(b))),
                        (Op::SMin, signed(Some(x.min(y)))),
                        (Op::SMax, signed(Some(x.max(y)))),
                    ] {
                        let actual = on_ints(op, Scalar::Int(WIDTH), WIDTH, &operands);
                        assert_eq!(actual, expected.map(u64::from), "{op} {a} {b}");
                    }
                    for (op, expected) in [
                        (Op::IEqual, a == b),
                        (Op::INotEqual, a != b),
                        (Op::ULessThan, a < b),
                        (Op::ULessThanEqual, a <= b),
                        (Op::UGreaterThan, a > b),
                        (Op::UGreaterThanEqual, a >= b),
                        (Op::SLessThan, x < y),
                        (Op::SLessThanEqual, x <= y),
                        (Op::SGreaterThan, x > y),
                        (Op::SGreaterThanEqual, x >= y),
                    ] {
                        assert_eq!(on_ints(op, Scalar::Bool, WIDTH, &operands), Some(expected.into()), "{op} {a} {b}");
                    }
                    for (op, low, high) in [
                        (Op::IAddCarry, a.wrapping_add(b), a.checked_add(b).is_none().into()),
                        (Op::ISubBorrow, a.wrapping_sub(b), a.checked_sub(b).is_none().into()),
                        (Op::UMulExtended, a.wrapping_mul(b), ((a as $wide_u * b as $wide_u) >> WIDTH) as $u),
                        (Op::SMulExtended, a.wrapping_mul(b), ((x as $wide_i * y as $wide_i) >> WIDTH) as $u),
                    ] {
                        let expected = [low, high].map(u64::from);
                        assert_eq!(int_extended(op, WIDTH, a.into(), b.into()), Some(expected), "{op} {a} {b}");
                    }
                    let clamp = |op| on_ints(op, Scalar::Int(WIDTH), WIDTH, &[a.into(), b.into(), 100]);
                    assert_eq!(clamp(Op::UClamp), (b <= 100).then(|| a.clamp(b, 100).into()));
                    assert_eq!(clamp(Op::SClamp), (y <= 100).then(|| (x.clamp(y, 100) as $u).into()));
                }
            }
        }
    };
}

integer_test!(integers_of_8_bits, u8, i8, u16, i16);
integer_test!(integers_of_16_bits, u16, i16, u32, i32);
integer_test!(integers_of_32_bits, u32, i32, u64, i64);
integer_test!(integers_of_64_bits, u64, i64, u128, i128);

#[test]
fn bit_fields_match_a_bit_by_bit_copy() {
    for width in [8, 64] {
        let size = u64::from(width);
        let bounds = [0, 1, 2, 3, 4, 5, size - 2, size - 1, size, size + 1, 255];
        let gather = |bit: &dyn Fn(u64) -> u64| (0..size).map(|at| (bit(at) & 1) << at).sum::<u64>();
        for base in samples(width) {
            for (offset, count) in bounds.into_iter().flat_map(|offset| bounds.map(|count| (offset, count))) {
                let expect = |bit: &dyn Fn(u64) -> u64| (offset + count <= size).then(|| gather(bit));
                let run = |op, operands: &[u64]| on_ints(op, Scalar::Int(width), width, operands);
                let zero_filled = expect(&|at| if at < count { base >> (offset + at) } else { 0 });
                assert_eq!(run(Op::BitFieldUExtract, &[base, offset, count]), zero_filled);
                let sign_filled = expect(&|at| if count == 0 { 0 } else { base >> (offset + at.min(count - 1)) });
                assert_eq!(run(Op::BitFieldSExtract, &[base, offset, count]), sign_filled);
                let within = offset..offset + count;
                let inserted = expect(&|at| if within.contains(&at) { 0xB5 >> (at - offset) } else { base >> at });
                assert_eq!(run(Op::BitFieldInsert, &[base, 0xB5, offset, count]), inserted);
            }
        }
    }
}

#[test]
fn booleans_follow_their_truth_tables() {
    for (a, b) in [(false, false), (false, true), (true, false), (true, true)] {
        let operands = [a, b].map(|value| Number { ty: Scalar::Bool, bits: value.into() });
        assert_eq!(evaluate(Op::LogicalNot, Scalar::Bool, &operands[..1]), Some((!a).into()));
        for (op, expected) in [
            (Op::LogicalAnd, a && b),
            (Op::LogicalOr, a || b),
            (Op::LogicalEqual, a == b),
            (Op::LogicalNotEqual, a != b),
        ] {
            assert_eq!(evaluate(op, Scalar::Bool, &operands), Some(expected.into()), "{op} {a} {b}");
        }
    }
}

#[test]
fn every_half_survives_and_rounds_to_nearest_even() {
    assert_eq!(
        [0x0001, 0x3C00, 0xC100, 0x7BFF].map(|bits| decode_float(bits, 16)),
        [1.0 / 16_777_216.0, 1.0, -2.5, 65504.0]
    );
    for sign in [0, 0x8000] {
        for bits in (0..0x7C00).map(|magnitude| sign | magnitude) {
            let value = decode_float(bits, 16);
            assert_eq!(encode_float(value, 16), bits);
            assert_eq!(is_normal_or_zero(bits, 16), value == 0.0 || value.abs() >= 1.0 / 16384.0);
            let middle = ((value + decode_float(bits + 1, 16).clamp(-65536.0, 65536.0)) / 2.0).to_bits();
            let rounded = [middle - 1, middle, middle + 1].map(|x| encode_float(f64::from_bits(x), 16));
            assert_eq!(rounded, [bits, bits + (bits & 1), bits + 1]);
        }
    }
    assert_eq!([1e300, f64::NEG_INFINITY, -f64::NAN, 1e-300].map(|x| encode_float(x, 16)), [0x7C00, 0xFC00, 0x7E00, 0]);
}

fn on_f32(op: Op, result: Scalar, operands: &[f32]) -> Option<u64> {
    let number = |x: &f32| Number { ty: Scalar::Float(32), bits: x.to_bits().into() };
    evaluate(op, result, &operands.iter().map(number).collect::<Vec<_>>())
}

fn f32_of(op: Op, operands: &[f32]) -> Option<f32> {
    on_f32(op, Scalar::Float(32), operands).map(|bits| f32::from_bits(bits as u32))
}

#[test]
fn basic_float_operations_match_the_hardware() {
    let edges = [0.0, 1e-45, f32::MIN_POSITIVE, 0.1, 0.5, 1.0, 1.0 + f32::EPSILON, 2.5, 3.0, 16_777_215.0, f32::MAX];
    let edges: Vec<f32> = edges.into_iter().chain([f32::INFINITY, f32::NAN]).flat_map(|x| [x, -x]).collect();
    let check = |op, operands: &[f32], expected: f32| {
        let expected = if expected.is_nan() { 0x7FC0_0000 } else { expected.to_bits() };
        assert_eq!(f32_of(op, operands).map(f32::to_bits), Some(expected), "{op} {operands:?}");
    };
    for &x in &edges {
        assert_eq!(is_normal_or_zero(x.to_bits().into(), 32), x.is_normal() || x == 0.0);
        check(Op::FNegate, &[x], -x);
        check(Op::Sqrt, &[x.abs()], x.abs().sqrt());
        check(Op::Floor, &[x], x.floor());
        check(Op::Ceil, &[x], x.ceil());
        check(Op::Trunc, &[x], x.trunc());
        check(Op::RoundEven, &[x], x.round_ties_even());
        for &y in &edges {
            for (op, expected) in [(Op::FAdd, x + y), (Op::FSub, x - y), (Op::FMul, x * y), (Op::FDiv, x / y)] {
                check(op, &[x, y], expected);
            }
            edges.iter().for_each(|&z| check(Op::Fma, &[x, y, z], x.mul_add(y, z)));
            for (ordered, unordered, holds) in [
                (Op::FOrdEqual, Op::FUnordEqual, x == y),
                (Op::FOrdNotEqual, Op::FUnordNotEqual, x.partial_cmp(&y).is_some_and(|order| order.is_ne())),
                (Op::FOrdLessThan, Op::FUnordLessThan, x < y),
                (Op::FOrdLessThanEqual, Op::FUnordLessThanEqual, x <= y),
                (Op::FOrdGreaterThan, Op::FUnordGreaterThan, x > y),
                (Op::FOrdGreaterThanEqual, Op::FUnordGreaterThanEqual, x >= y),
            ] {
                assert_eq!(on_f32(ordered, Scalar::Bool, &[x, y]), Some(holds.into()));
                assert_eq!(on_f32(unordered, Scalar::Bool, &[x, y]), Some((holds || x.is_nan() || y.is_nan()).into()));
            }
        }
    }
}

#[test]
fn functions_give_their_values() {
    let x = 0.625f32;
    let cases: &[(Op, &[f32], f32)] = &[
        (Op::Sin, &[x], x.sin()),
        (Op::Cos, &[x], x.cos()),
        (Op::Tan, &[x], x.tan()),
        (Op::Asin, &[x], x.asin()),
        (Op::Acos, &[x], x.acos()),
        (Op::Atan, &[x], x.atan()),
        (Op::Sinh, &[x], x.sinh()),
        (Op::Cosh, &[x], x.cosh()),
        (Op::Tanh, &[x], x.tanh()),
        (Op::Asinh, &[x], x.asinh()),
        (Op::Acosh, &[2.0], 2f32.acosh()),
        (Op::Atanh, &[x], x.atanh()),
        (Op::Atan2, &[x, -2.0], x.atan2(-2.0)),
        (Op::Exp, &[x], x.exp()),
        (Op::Exp2, &[x], x.exp2()),
        (Op::Log, &[x], x.ln()),
        (Op::Log2, &[x], x.log2()),
        (Op::Radians, &[x], x.to_radians()),
        (Op::Degrees, &[x], x.to_degrees()),
        (Op::Pow, &[2.0, -3.0], 0.125),
        (Op::InverseSqrt, &[16.0], 0.25),
        (Op::Fract, &[-1.25], 0.75),
        (Op::Round, &[-1.75], -2.0),
        (Op::FSign, &[-7.0], -1.0),
        (Op::FRem, &[-7.0, 3.0], -1.0),
        (Op::FMod, &[-7.0, 3.0], 2.0),
        (Op::FMod, &[7.0, -3.0], -2.0),
        (Op::FMin, &[2.0, 1.0], 1.0),
        (Op::NMax, &[f32::NAN, 1.0], 1.0),
        (Op::NMin, &[1.0, f32::NAN], 1.0),
        (Op::FClamp, &[5.0, 1.0, 2.0], 2.0),
        (Op::FMix, &[2.0, 6.0, 0.25], 3.0),
        (Op::Step, &[2.0, 2.0], 1.0),
        (Op::Step, &[2.0, 1.0], 0.0),
        (Op::SmoothStep, &[1.0, 5.0, 2.0], 0.15625),
        (Op::QuantizeToF16, &[2049.5], 2050.0),
        (Op::QuantizeToF16, &[1e-5], 0.0),
    ];
    for &(op, operands, expected) in cases {
        let actual = f32_of(op, operands);
        assert!(actual.is_some_and(|actual| (actual - expected).abs() <= expected.abs() * 1e-6), "{op}: {actual:?}");
    }
}

#[test]
fn undefined_floats_have_no_value() {
    let cases: &[(Op, &[f32])] = &[
        (Op::Round, &[2.5]),
        (Op::Sqrt, &[-1.0]),
        (Op::InverseSqrt, &[0.0]),
        (Op::Log, &[0.0]),
        (Op::Asin, &[1.5]),
        (Op::Acosh, &[0.5]),
        (Op::Atanh, &[1.0]),
        (Op::Atan2, &[0.0, 0.0]),
        (Op::Pow, &[-2.0, 2.0]),
        (Op::Pow, &[0.0, 0.0]),
        (Op::FMod, &[1.0, 0.0]),
        (Op::FMax, &[1.0, f32::NAN]),
        (Op::FClamp, &[0.0, 2.0, 1.0]),
        (Op::SmoothStep, &[1.0, 1.0, 0.0]),
    ];
    for &(op, operands) in cases {
        assert_eq!(f32_of(op, operands), None, "{op} {operands:?}");
    }
}

#[test]
fn floats_convert_only_to_integers_that_hold_them() {
    let convert = |op, width, x| on_f32(op, Scalar::Int(width), &[x]);
    assert_eq!([-1.0, -0.9, 255.9, 256.0].map(|x| convert(Op::ConvertFToU, 8, x)), [None, Some(0), Some(255), None]);
    assert_eq!(
        [-129.0, -128.9, 127.9, 128.0].map(|x| convert(Op::ConvertFToS, 8, x)),
        [None, Some(128), Some(127), None]
    );
    let limit = (1u64 << 63) as f32;
    assert_eq!([-limit, limit, f32::NAN].map(|x| convert(Op::ConvertFToS, 64, x)), [Some(1 << 63), None, None]);
    assert_eq!([limit, limit * 2.0].map(|x| convert(Op::ConvertFToU, 64, x)), [Some(1 << 63), None]);
}

#[test]
fn wide_integers_round_once() {
    // Just above a tie in `f32`, by less than `f64` can hold.
    let bits = (1 << 60) + (1 << 36) + 1;
    assert_eq!(on_ints(Op::ConvertUToF, Scalar::Float(32), 64, &[bits]), Some(0x5D80_0001));
}

#[test]
fn ldexp_stays_within_the_format() {
    let ldexp = |x: f32, exponent: i32| {
        let x = Number { ty: Scalar::Float(32), bits: x.to_bits().into() };
        let exponent = Number { ty: Scalar::Int(32), bits: (exponent as u32).into() };
        evaluate(Op::Ldexp, x.ty, &[x, exponent]).map(|bits| f32::from_bits(bits as u32))
    };
    assert_eq!([ldexp(3.0, -2), ldexp(1.0, 128), ldexp(1e-30, 129), ldexp(1e30, -127)], [Some(0.75), None, None, None]);
}
