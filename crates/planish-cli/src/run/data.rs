//! Numbers from the command line and from files, laid out as the shader's types say.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use planish::interp::{Buffer, Extent, Field, ImageType, Scalar, TypeId, Types};
use planish_spec::literal::{self, LiteralError};

use super::npy::{self, Array, Elements};
use crate::files::read_bytes;

/// The most bytes that a list or `zeros:` may make. Devices bind no more than this.
const MAX_BYTES: u64 = 1 << 32;

pub enum Data {
    Raw(Vec<u8>),
    /// A shape, with the last axis varying fastest.
    Zeros(Vec<u64>),
    List(Vec<String>),
    Array(Array),
}

impl Data {
    pub fn read(text: &str) -> Result<Data> {
        if let Some(shape) = text.strip_prefix("zeros:") {
            let lengths = shape.split('x').rev().map(str::parse).collect::<Result<_, _>>();
            return Ok(Data::Zeros(lengths.context("zeros: takes a count, or WIDTHxHEIGHT for an image")?));
        }
        let items = text
            .split([',', ' ', '[', ']'])
            .filter(|item| !item.is_empty())
            .map(str::to_owned)
            .collect::<Vec<String>>();
        let is_number =
            |item: &String| [Scalar::Float(64), Scalar::Bool].iter().any(|&ty| literal::parse(item, ty, true).is_ok());
        if items.first().is_none_or(is_number) {
            return Ok(Data::List(items));
        }
        let bytes = read_bytes(Path::new(text))?;
        if npy::has_extension(Path::new(text)) { Ok(Data::Array(npy::read(&bytes)?)) } else { Ok(Data::Raw(bytes)) }
    }

    pub fn shape(&self) -> Vec<u64> {
        match self {
            Data::Raw(bytes) => vec![bytes.len() as u64],
            Data::Zeros(shape) | Data::Array(Array { shape, .. }) => shape.clone(),
            Data::List(items) => vec![items.len() as u64],
        }
    }

    pub fn count(&self) -> u64 {
        self.shape().into_iter().fold(1, u64::saturating_mul)
    }

    /// One of its numbers, as a scalar of this type.
    pub fn bits(&self, index: usize, ty: Scalar, signed: bool) -> Result<u64> {
        let converted = match (self, ty) {
            (Data::Raw(_), _) => bail!("raw bytes have no types; give a list or a .npy file"),
            (Data::Zeros(_), _) => Ok(0),
            (Data::List(items), _) => literal::parse(&items[index], ty, signed),
            (Data::Array(array), _) => match (&array.elements, ty) {
                (Elements::Floats(floats), Scalar::Float(width)) => literal::from_float(floats[index], width),
                (Elements::Floats(_), _) => Err(LiteralError::NotInteger),
                (Elements::Integers(integers), Scalar::Float(width)) => {
                    literal::from_float(integers[index] as f64, width)
                }
                (Elements::Integers(integers), _) => literal::from_integer(integers[index], ty.width(), signed),
            },
        };
        converted.with_context(|| format!("value {} does not suit the shader's type", index + 1))
    }

    /// Fills the scalars of a block in order. Its run-time array takes all that is left.
    pub fn into_buffer(self, types: &Types, ty: TypeId) -> Result<Buffer> {
        if let Data::Raw(bytes) = self {
            return Ok(Buffer::new(bytes));
        }
        let (count, mut size) = (self.count(), types.size(ty));
        let mut fields = types.fields(ty, size);
        ensure!(count >= fields.len() as u64, "the shader's type has {} values, and this has {count}", fields.len());
        if types.is_unsized(ty) {
            let (element, stride) = types.runtime_element(ty).context("the shader's type has no elements")?;
            let rest = count - fields.len() as u64;
            let each = types.fields(element, stride).len().max(1) as u64;
            ensure!(
                rest.is_multiple_of(each),
                "each element of the shader's array has {each} values, and this leaves {rest} for them"
            );
            size = size.saturating_add((rest / each).saturating_mul(stride));
            ensure!(size <= MAX_BYTES, "a buffer may have {} GiB at most", MAX_BYTES >> 30);
            fields = if matches!(self, Data::Zeros(_)) { Vec::new() } else { types.fields(ty, size) };
        } else {
            ensure!(
                count == fields.len() as u64,
                "the shader's type has {} values, and this has {count}",
                fields.len()
            );
        }
        let mut buffer = Buffer::new(vec![0; size as usize]);
        for (index, field) in fields.iter().enumerate() {
            buffer.set(field.offset as usize, field.size(), Some(self.bits(index, field.ty, field.signed)?));
        }
        Ok(buffer)
    }

    /// An image of one level, from an array whose axes are layers, depth, height, width and components, of
    /// which it has those that the image's type has. Components may be left out.
    pub fn into_image(self, ty: ImageType) -> Result<Buffer> {
        ensure!(ty.ty.width() == 32, "a 64-bit image cannot be filled from the command line");
        let mut shape = self.shape();
        let axes = ty.axes() + usize::from(ty.is_arrayed || ty.is_cube());
        let components = if shape.len() == axes + 1 { shape.pop().unwrap_or(1) } else { 1 };
        ensure!(
            shape.len() == axes && (1..=4).contains(&components),
            "this image takes an array of {axes} axes, and perhaps one more of up to 4 components"
        );
        let texels = self.count() / components;
        ensure!((1..=MAX_BYTES / Extent::TEXEL_BYTES).contains(&texels), "an image may not have {texels} texels");
        let length = |axis: usize| shape.iter().rev().nth(axis).map_or(1, |&length| length as u32);
        let extent = Extent {
            size: [0, 1, 2].map(|axis| if axis < ty.axes() { length(axis) } else { 1 }),
            layers: length(ty.axes()),
            levels: 1,
        };

        let mut image = Buffer::image(extent, vec![0; (texels * Extent::TEXEL_BYTES) as usize]);
        let one = literal::parse("1", ty.ty, false)?;
        for field in texel_fields(ty, extent) {
            let texel = field.offset / Extent::TEXEL_BYTES;
            let component = field.offset / 4 % 4;
            let bits = match component {
                _ if component < components => {
                    self.bits((texel * components + component) as usize, ty.ty, ty.signed)?
                }
                3 => one,
                _ => 0,
            };
            image.set(field.offset as usize, 4, Some(bits));
        }
        Ok(image)
    }
}

pub fn texel_fields(ty: ImageType, extent: Extent) -> impl Iterator<Item = Field> {
    (0..extent.texels() * 4).map(move |index| Field {
        offset: 4 * index,
        ty: ty.ty,
        signed: ty.signed,
        pointee: None,
        small_float: None,
    })
}
