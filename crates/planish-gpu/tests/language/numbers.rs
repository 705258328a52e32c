use planish_gpu::prelude::*;

use crate::{agrees, map_with, pairs, upto};

macro_rules! integers {
    ($($name:ident: $ty:ident;)*) => {$(
        mod $name {
            use super::*;

            const EDGES: [$ty; 12] = {
                let (min, max) = ($ty::MIN, $ty::MAX);
                [0, 1, 2, 7, 100, !0, !6, min, min + 1, max, max / 3, 1 << ($ty::BITS / 2 + 1)]
            };

            #[test]
            fn arithmetic_wraps_and_division_is_total() {
                agrees(
                    &pairs(&EDGES, &EDGES),
                    |pair| {
                        let (a, b) = pair.fields();
                        val::<[$ty; 14]>([
                            a + b, a - b, a * b, a / b, a % b, a & b, a | b, a ^ b, !a, a.min(b), a.max(b), a / 7, a % 7, 5 - a,
                        ])
                    },
                    |(a, b)| {
                        let (quotient, rest) = (a.checked_div(b).unwrap_or(a), a.checked_rem(b).unwrap_or(0));
                        let [sum, difference, product] = [a.wrapping_add(b), a.wrapping_sub(b), a.wrapping_mul(b)];
                        [
                            sum, difference, product, quotient, rest, a & b, a | b, a ^ b, !a, a.min(b), a.max(b), a / 7, a % 7,
                            $ty::wrapping_sub(5, a),
                        ]
                    },
                );
            }

            #[test]
            fn comparisons() {
                agrees(
                    &pairs(&EDGES, &EDGES),
                    |pair| {
                        let (a, b) = pair.fields();
                        val::<[bool; 6]>([a.eq(b), a.ne(b), a.lt(b), a.le(b), a.gt(b), a.ge(b)])
                    },
                    |(a, b)| [a == b, a != b, a < b, a <= b, a > b, a >= b],
                );
            }

            #[test]
            fn bits() {
                agrees(
                    &pairs(&EDGES, &[0, 1, 5, 31, 32, 33, 63, 64, u32::MAX]),
                    |pair| {
                        let (a, n) = pair.fields();
                        let moved = val::<[$ty; 5]>([a << n, a >> n, a.rotate_left(n), a.rotate_right(n), a.reverse_bits()]);
                        val((moved, a.count_ones(), a.leading_zeros(), a.trailing_zeros()))
                    },
                    |(a, n)| {
                        let moved = [a.wrapping_shl(n), a.wrapping_shr(n), a.rotate_left(n), a.rotate_right(n), a.reverse_bits()];
                        (moved, a.count_ones(), a.leading_zeros(), a.trailing_zeros())
                    },
                );
            }

            #[test]
            #[allow(clippy::unnecessary_cast, reason = "one of the casts is to the same type")]
            fn casts() {
                agrees(
                    &EDGES,
                    |a| val((a.cast::<u32>(), a.cast::<i32>(), a.cast::<u64>(), a.cast::<i64>(), a.cast::<bool>(), (a % 99).cast::<f32>())),
                    |a| (a as u32, a as i32, a as u64, a as i64, a != 0, (a % 99) as f32),
                );
            }
        }
    )*};
}

integers! {
    unsigned: u32;
    signed: i32;
    wide_unsigned: u64;
    wide_signed: i64;
}

#[test]
fn unsigned_helpers() {
    let edges = [0, 1, 7, 8, 0x8000_0000, 0xdead_beef, u32::MAX];
    agrees(
        &pairs(&edges, &edges[1..]),
        |pair| {
            let (a, b) = pair.fields();
            val((a.div_ceil(b), a.saturating_add(b), a.saturating_sub(b), a.mul_high(b), a.clamp(7, 100)))
        },
        |(a, b): (u32, u32)| {
            let high = ((u64::from(a) * u64::from(b)) >> 32) as u32;
            (a.div_ceil(b), a.saturating_add(b), a.saturating_sub(b), high, a.clamp(7, 100))
        },
    );
}

#[test]
fn negation_and_magnitude() {
    agrees(
        &[0, 5, -5, i32::MAX, i32::MIN],
        |a| val((-a, a.abs(), a / -1)),
        |a| (a.wrapping_neg(), a.wrapping_abs(), a.wrapping_neg()),
    );
}

#[test]
fn booleans() {
    agrees(
        &pairs(&[false, true], &[false, true]),
        |pair| {
            let (a, b) = pair.fields();
            val((
                a & b,
                a | b,
                a ^ b,
                !a,
                a.eq(b),
                a.ne(b),
                true & a,
                a.cast::<u32>(),
                b.cast::<f32>(),
                a.select::<i32>(-1, 2),
            ))
        },
        |(a, b)| (a & b, a | b, a ^ b, !a, a == b, a != b, a, a.into(), b.into(), if a { -1 } else { 2 }),
    );
}

macro_rules! floats {
    ($($name:ident: $ty:ident;)*) => {$(
        mod $name {
            use super::*;

            fn numbers(values: &[f64]) -> Vec<$ty> {
                values.iter().map(|&value| <$ty as Float>::from_f64(value)).collect()
            }

            #[test]
            fn exact_arithmetic() {
                agrees(
                    &pairs(&numbers(&[-7.5, -2.5, -0.5, 0.0, 0.25, 1.5, 2.5, 9.0]), &numbers(&[-4.0, 0.5, 2.0])),
                    |pair| {
                        let (a, b) = pair.fields();
                        let results = val::<[$ty; 18]>([
                            a + b, a - b, a * b, a / b, a % b, -a, a.abs(), a.min(b), a.max(b), a.floor(), a.ceil(), a.trunc(),
                            a.round(), a.round_ties_even(), a.fract(), a.mul_add(b, b), a.lerp(b, b), (b * b).sqrt(),
                        ]);
                        val((results, val::<[bool; 6]>([a.eq(b), a.ne(b), a.lt(b), a.le(b), a.gt(b), a.ge(b)])))
                    },
                    |(a, b)| {
                        let (a, b) = (f64::from(a), f64::from(b));
                        let results = [
                            a + b, a - b, a * b, a / b, a % b, -a, a.abs(), a.min(b), a.max(b), a.floor(), a.ceil(), a.trunc(),
                            a.round(), a.round_ties_even(), a.fract(), a * b + b, a + (b - a) * b, b.abs(),
                        ];
                        (results.map(<$ty as Float>::from_f64), [a == b, a != b, a < b, a <= b, a > b, a >= b])
                    },
                );
            }

            #[test]
            fn casts_to_integers_saturate() {
                let (half, whole) = (2f64.powi(31), 2f64.powi(32));
                let edges = [0.0, -0.9, 1.9, -1.0, -300.5, 65504.0, half - 128.0, half, -half, whole - 256.0, whole, 1e19, -1e19, 1e20];
                agrees(
                    &numbers(&[&edges[..], &[f64::INFINITY, f64::NEG_INFINITY, f64::NAN]].concat()),
                    |a| val((a.cast::<u32>(), a.cast::<i32>(), a.cast::<u64>(), a.cast::<i64>(), a.cast::<bool>())),
                    |a| {
                        let a = f64::from(a);
                        (a as u32, a as i32, a as u64, a as i64, a != 0.0)
                    },
                );
            }

            #[test]
            fn infinities_and_nans() {
                let one = <$ty as Number>::ONE;
                agrees(
                    &numbers(&[2.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN]),
                    |a| val((a.is_nan(), a.is_infinite(), a.min(one), a.max(one), a.eq(<$ty as Number>::LOWEST), a.lt(<$ty as Number>::HIGHEST))),
                    |a| (a.is_nan(), a.is_infinite(), a.min(one), a.max(one), a == $ty::NEG_INFINITY, a < $ty::INFINITY),
                );
            }

            #[test]
            fn casts_between_floats() {
                agrees(&numbers(&[0.0, -1.5, 1024.0]), |a| a.cast::<f32>().cast::<$ty>() + a.cast::<i32>().cast::<$ty>(), |a| {
                    <$ty as Float>::from_f64(f64::from(a) + f64::from(a).trunc())
                });
            }
        }
    )*};
}

floats! {
    half: f16;
    single: f32;
    double: f64;
}

#[test]
fn transcendental_functions() {
    let inputs = [0.05f32, 0.3, 0.75, 0.9];
    let functions = |x: Val<f32>| {
        val::<[f32; 18]>([
            x.exp(),
            x.exp2(),
            x.ln(),
            x.log2(),
            x.powf(2.5),
            x.sin(),
            x.cos(),
            x.tan(),
            x.asin(),
            x.acos(),
            x.atan(),
            x.atan2(-0.5),
            x.sinh(),
            x.cosh(),
            x.tanh(),
            (x * 4000.0).tanh(),
            (x * -4000.0).tanh(),
            x.inverse_sqrt(),
        ])
    };
    map_with(&inputs, functions, |device, results| {
        for (x, results) in inputs.into_iter().zip(results) {
            let expected = [
                x.exp(),
                x.exp2(),
                x.ln(),
                x.log2(),
                x.powf(2.5),
                x.sin(),
                x.cos(),
                x.tan(),
                x.asin(),
                x.acos(),
                x.atan(),
                x.atan2(-0.5),
                x.sinh(),
                x.cosh(),
                x.tanh(),
                1.0,
                -1.0,
                x.sqrt().recip(),
            ];
            let is_near = results.iter().zip(expected).all(|(result, expected)| (result - expected).abs() < 1e-3);
            assert!(is_near, "{results:?} is not {expected:?} on {}", device.info());
        }
    });
}

#[test]
fn bitcasts() {
    agrees(
        &[0.0f32, 1.5, -3e30],
        |x| {
            val((
                x.to_bits(),
                x.bitcast::<i32>(),
                Val::<f32>::from_bits(x.to_bits() + (1 << 23)),
                vec2(x, 2.0).to_bits(),
            ))
        },
        |x| {
            (
                x.to_bits(),
                x.to_bits() as i32,
                f32::from_bits(x.to_bits() + (1 << 23)),
                Vector([x.to_bits(), 2f32.to_bits()]),
            )
        },
    );
    agrees(&[1.5f64, -3e300], |x| val((x.to_bits(), x.bitcast::<i64>().bitcast::<f64>())), |x| (x.to_bits(), x));
}

#[test]
fn packing() {
    let bits = |x: f32| u32::from(f16::from_f32(x).to_bits());
    agrees(
        &[0.0f32, 1.5, -20.25],
        |x| val((vec2(x, 2.0).pack_f16(), vec2(1.0, x).pack_f16().unpack_f16())),
        |x| (bits(x) | bits(2.0) << 16, Vector([1.0, x])),
    );
    agrees(&upto(256), |byte| (byte * 0x0100_0101).unpack_unorm8().pack_unorm8(), |byte| byte * 0x0100_0101);
}

/// A helper is an ordinary generic function.
fn polynomial<T: Number>(x: Val<T>) -> Val<T> {
    let mut sum = val(T::ZERO);
    for _ in 0..3 {
        sum *= x;
        sum += T::ONE;
    }
    sum
}

#[test]
fn generic_helpers() {
    agrees(
        &upto(5),
        |n| val((polynomial(n), polynomial(n.cast::<f32>()), polynomial(vec2(n, 2)))),
        |n| (n * n + n + 1, (n * n + n + 1) as f32, Vector([n * n + n + 1, 7])),
    );
}
