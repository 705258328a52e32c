//! Literals, with a suffix only where nothing else gives them their type.

use naga::Literal;

use super::Printer;
use crate::error::{Result, lacks};

/// What surrounds an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    /// It must show its own type.
    Free,
    /// It will be converted to the right type.
    Typed,
    /// It is an index or the amount of a shift, where not even a person would write a suffix.
    Count,
}

pub fn is_negative(literal: Literal) -> bool {
    let sign = crate::overrides::bits_of(literal) >> (u32::from(literal.width()) * 8 - 1);
    sign != 0 && matches!(literal.scalar_kind(), naga::ScalarKind::Sint | naga::ScalarKind::Float)
}

impl Printer<'_> {
    pub fn literal(&mut self, literal: Literal, context: Context) -> Result<()> {
        let is_bare = context == Context::Count || (context == Context::Typed && self.style.minify);
        self.enable(literal.scalar());
        match literal {
            Literal::Bool(value) => self.show(value),
            Literal::U32(value) => {
                // A mask reads best in hexadecimal.
                let is_mask = value > 1024
                    && (value.count_ones() > 20 || (value >> value.trailing_zeros()).wrapping_add(1).is_power_of_two());
                if is_mask && !self.style.minify {
                    self.show(format_args!("{value:#x}"))
                } else {
                    self.show(value)
                }
                self.put(if is_bare { "" } else { "u" });
            }
            Literal::I32(i32::MIN) => self.put("i32(-2147483648)"),
            Literal::I32(value) => self.show(value),
            Literal::F32(value) => self.float(value, is_bare),
            Literal::F16(value) => self.show(format_args!("{:?}h", value.to_f64())),
            Literal::F64(value) => self.show(format_args!("{value:?}lf")),
            Literal::U16(value) => self.show(format_args!("u16({value})")),
            Literal::I16(value) => self.show(format_args!("i16({value})")),
            Literal::U64(value) => self.show(format_args!("{value}lu")),
            Literal::I64(i64::MIN) => self.put("i64(-9223372036854775807 - 1)"),
            Literal::I64(value) => self.show(format_args!("{value}li")),
            Literal::AbstractInt(_) | Literal::AbstractFloat(_) => return Err(lacks("an abstract literal")),
        }
        Ok(())
    }

    fn float(&mut self, value: f32, is_bare: bool) {
        let mut text = format!("{value:?}");
        // Without a suffix it is read as an f64, which may round another way, or lie above the largest f32.
        if text.parse::<f64>().is_ok_and(|wide| wide as f32 != value || wide.abs() > f32::MAX.into()) {
            text = format!("{:?}", f64::from(value));
        } else if self.style.minify {
            let is_integer =
                text.ends_with(".0") && is_bare && value.abs() < 1e7 && value.to_bits() != (-0f32).to_bits();
            if text.ends_with(".0") {
                text.truncate(text.len() - 1 - usize::from(is_integer));
            } else if value.abs() < 1.0 {
                text = text.replacen("0.", ".", 1);
            }
            text = std::cmp::min_by_key(text, format!("{value:e}"), String::len);
        }
        self.put(&text);
    }
}
