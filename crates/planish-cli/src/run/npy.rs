//! NumPy's files.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use npyz::half::f16;
use npyz::{DType, NpyFile, Order, TypeChar, WriterBuilder};
use planish::interp::Scalar;

pub struct Array {
    pub shape: Vec<u64>,
    /// With the last axis varying fastest.
    pub elements: Elements,
}

pub enum Elements {
    Integers(Vec<i128>),
    Floats(Vec<f64>),
}

pub fn has_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"))
}

pub fn read(bytes: &[u8]) -> Result<Array> {
    let file = NpyFile::new(bytes)?;
    let (shape, order) = (file.shape().to_vec(), file.order());
    let DType::Plain(ty) = file.dtype() else { bail!("its elements are records; save it as raw bytes") };
    ensure!(
        shape.iter().fold(1, |count: u64, &length| count.saturating_mul(length)) <= bytes.len() as u64,
        "it is cut short"
    );
    macro_rules! all {
        ($kind:ident, $element:ty) => {
            Elements::$kind(
                in_row_order(file.into_vec::<$element>()?, &shape, order).into_iter().map(Into::into).collect(),
            )
        };
    }
    let elements = match (ty.type_char(), ty.size_field()) {
        (TypeChar::Bool, _) => all!(Integers, bool),
        (TypeChar::Int, 1) => all!(Integers, i8),
        (TypeChar::Int, 2) => all!(Integers, i16),
        (TypeChar::Int, 4) => all!(Integers, i32),
        (TypeChar::Int, 8) => all!(Integers, i64),
        (TypeChar::Uint, 1) => all!(Integers, u8),
        (TypeChar::Uint, 2) => all!(Integers, u16),
        (TypeChar::Uint, 4) => all!(Integers, u32),
        (TypeChar::Uint, 8) => all!(Integers, u64),
        (TypeChar::Float, 2) => all!(Floats, f16),
        (TypeChar::Float, 4) => all!(Floats, f32),
        (TypeChar::Float, 8) => all!(Floats, f64),
        _ => bail!("its elements, of type {ty}, are not numbers that a shader has"),
    };
    Ok(Array { shape, elements })
}

/// NumPy saves a transposed array with its first axis varying fastest.
fn in_row_order<T: Copy>(elements: Vec<T>, shape: &[u64], order: Order) -> Vec<T> {
    if order == Order::C {
        return elements;
    }
    let stored_at = |index: u64| {
        let (mut at, mut rest) = (0, index);
        for &length in shape.iter().rev() {
            at = at * length + rest % length;
            rest /= length;
        }
        at
    };
    (0..elements.len() as u64).map(|index| elements[stored_at(index) as usize]).collect()
}

pub fn write(shape: &[u64], ty: Scalar, signed: bool, values: &[u64]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    macro_rules! all {
        ($convert:expr) => {{
            let mut writer = npyz::WriteOptions::new().default_dtype().shape(shape).writer(&mut bytes).begin_nd()?;
            writer.extend(values.iter().copied().map($convert))?;
            writer.finish()?
        }};
    }
    match (ty, signed) {
        (Scalar::Float(16), _) => all!(|bits| f16::from_bits(bits as u16)),
        (Scalar::Float(32), _) => all!(|bits| f32::from_bits(bits as u32)),
        (Scalar::Float(_), _) => all!(f64::from_bits),
        (Scalar::Int(8), true) => all!(|bits| bits as i8),
        (Scalar::Int(16), true) => all!(|bits| bits as i16),
        (Scalar::Int(32), true) => all!(|bits| bits as i32),
        (Scalar::Int(_), true) => all!(|bits| bits as i64),
        (Scalar::Int(8), false) => all!(|bits| bits as u8),
        (Scalar::Int(16), false) => all!(|bits| bits as u16),
        (Scalar::Int(32) | Scalar::Bool, _) => all!(|bits| bits as u32),
        (Scalar::Int(_), false) => all!(|bits| bits),
    }
    Ok(bytes)
}
