//! bfloat16 and the 8-bit floats. A value is held as an integer with its bits, since SPIR-V only converts and
//! multiplies them.

use planish_spec::arith::mask;

/// A float format that is not IEEE's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SmallFloat {
    BFloat16,
    E4M3,
    E5M2,
}

impl SmallFloat {
    pub fn width(self) -> u32 {
        if self == SmallFloat::BFloat16 { 16 } else { 8 }
    }

    fn fraction_bits(self) -> u32 {
        match self {
            SmallFloat::BFloat16 => 7,
            SmallFloat::E4M3 => 3,
            SmallFloat::E5M2 => 2,
        }
    }

    fn bias(self) -> i32 {
        mask(self.width() - 2 - self.fraction_bits()) as i32
    }

    fn nan(self) -> u64 {
        mask(self.width() - 1)
    }

    /// The bits of the first magnitude that is not finite: infinity, or a NaN for E4M3, which has none.
    fn overflow(self) -> u64 {
        if self == SmallFloat::E4M3 { self.nan() } else { self.nan() & !mask(self.fraction_bits()) }
    }

    pub fn decode(self, bits: u64) -> f64 {
        let (magnitude, digits) = (bits & mask(self.width() - 1), self.fraction_bits());
        let value = if magnitude < self.overflow() {
            let exponent = (magnitude >> digits) as i32;
            let significand = magnitude & mask(digits) | u64::from(exponent != 0) << digits;
            libm::scalbn(significand as f64, exponent.max(1) - self.bias() - digits as i32)
        } else if magnitude == self.overflow() && self != SmallFloat::E4M3 {
            f64::INFINITY
        } else {
            f64::NAN
        };
        if bits == magnitude { value } else { -value }
    }

    /// Rounds to nearest even. With `saturates`, what is too large becomes the largest finite value.
    pub fn encode(self, value: f64, saturates: bool) -> u64 {
        if value.is_nan() {
            return self.nan();
        }
        let (digits, lowest) = (self.fraction_bits(), 1 - self.bias());
        let exponent = libm::ilogb(value).clamp(lowest, self.bias() + 2);
        // The leading digit, and any carry out of the rounding, add to the exponent field.
        let significand = libm::rint(libm::scalbn(value.abs(), digits as i32 - exponent)) as u64;
        let magnitude = (((exponent - lowest) as u64) << digits).saturating_add(significand);
        u64::from(value.is_sign_negative()) << (self.width() - 1)
            | magnitude.min(self.overflow() - u64::from(saturates))
    }
}

#[cfg(test)]
mod tests {
    use super::SmallFloat::{BFloat16, E4M3, E5M2};

    #[test]
    fn every_number_survives_a_round_trip() {
        for format in [BFloat16, E4M3, E5M2] {
            for bits in (0..1 << format.width()).filter(|&bits| !format.decode(bits).is_nan()) {
                assert_eq!(format.encode(format.decode(bits), false), bits, "{format:?}");
            }
        }
    }

    #[test]
    fn they_round_and_overflow_as_their_formats_say() {
        assert_eq!(BFloat16.decode(0xC049), f32::from_bits(0xC049_0000).into());
        assert_eq!([1.003_906_25, 1.011_718_75].map(|tie| BFloat16.encode(tie, false)), [0x3F80, 0x3F82]);
        assert_eq!([E4M3.decode(0x7E), E4M3.decode(1), E5M2.decode(0x7B)], [448.0, 1.0 / 512.0, 57344.0]);
        assert_eq!([false, true].map(|saturates| E4M3.encode(500.0, saturates)), [0x7F, 0x7E]);
        assert_eq!([false, true].map(|saturates| E5M2.encode(-1e9, saturates)), [0xFC, 0xFB]);
    }
}
