//! Answers for what a shader cannot compute itself: what a ray hits, whether a texel is resident, where a sample lies,
//! and the time.
//!
//! An answer depends on nothing but the question and its arguments, so two modules that ask alike are answered alike.
//! It is continuous in float arguments, so a change in their rounding stays small. Integers are small enough to index
//! an array.

use planish_spec::Op;
use planish_spec::arith::{Number, Scalar, decode_float, encode_float};

use super::Machine;
use crate::code::{Question, Term};

fn mix(hash: u64, word: u64) -> u64 {
    let hash = (hash.rotate_left(23) ^ word).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (hash ^ hash >> 29).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

/// A number from 0 up to 1.
fn fraction(hash: u64) -> f64 {
    (hash >> 11) as f64 / (1u64 << 53) as f64
}

/// The hash of the integers and a weighted sum of the floats, unless one is undefined or a NaN.
fn digest(topic: u32, arguments: impl Iterator<Item = Option<Number>>) -> Option<(u64, f64)> {
    let (mut hash, mut sum) = (u64::from(topic), 0.0);
    for (position, argument) in (0..).zip(arguments) {
        match argument? {
            Number { ty: Scalar::Float(width), bits } => {
                // Large arguments must still tell rays apart, and infinite ones must not spoil the sum.
                let scaled = libm::asinh(decode_float(bits, width).clamp(-1e30, 1e30));
                sum += (1.0 + 2.0 * fraction(mix(0, position))) * scaled;
            }
            Number { bits, .. } => hash = mix(hash, bits),
        }
    }
    (!sum.is_nan()).then_some((hash, sum))
}

fn answer((hash, sum): (u64, f64), position: u64, ty: Scalar, is_payload: bool) -> u64 {
    let level = 0.5 + 0.499 * libm::sin(sum + std::f64::consts::TAU * fraction(mix(hash, position)));
    match ty {
        Scalar::Bool => (level > 0.5).into(),
        Scalar::Int(_) => (level * f64::from(Question::INTEGER_ANSWERS)) as u64,
        // In a payload, a negative number often stands for a miss, and exactly 1 for a flag.
        Scalar::Float(width) if is_payload => encode_float((1.5 * level - 0.25).min(1.0), width),
        Scalar::Float(width) => encode_float(level, width),
    }
}

impl Machine<'_> {
    pub(super) fn ask(&mut self, Question { topic, arguments, answers }: &Question) {
        let steps = 4 * (arguments.len() + answers.len()) as u64;
        self.steps += steps;
        self.report.work += steps * self.active.list.len() as u64;
        let is_payload = matches!(*topic, Op::TraceRayKHR | Op::TraceNV);
        for &lane in &self.active.list {
            let digest = digest(topic.0.into(), arguments.iter().map(|&term| self.number(term, lane)));
            for (position, &Term { row, ty }) in (0..).zip(answers) {
                self.rows.set(row, lane, digest.map(|digest| answer(digest, position, ty, is_payload)));
            }
        }
    }
}
