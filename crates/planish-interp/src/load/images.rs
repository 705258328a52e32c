//! Image instructions. Reads and writes become accesses through a pointer to the texel, and the level
//! of detail is computed by ordinary arithmetic.

use std::rc::Rc;

use planish_spec::arith::{Scalar, mask};
use planish_spec::{Dim, ImageOperands, Op};

use super::emitter::{F32, U32};
use super::packing::{F16, Norm};
use super::{Inst, Loader, Result, Value};
use crate::code::{Instruction, Part, Question, Row, Sample, Term};
use crate::error::{malformed, unsupported};
use crate::interface::case_name;
use crate::types::{ADDRESS, Shape};
use crate::{Extent, ImageType, TypeId};

/// The operands that follow an image instruction's mask, by their bit.
#[derive(Default)]
struct Extras(Vec<(u32, Rc<[Term]>)>);

impl Extras {
    fn all(&self, bits: u32) -> impl Iterator<Item = &[Term]> {
        self.0.iter().filter(move |(bit, _)| bit & bits != 0).map(|(_, terms)| &terms[..])
    }

    fn scalar(&self, bit: u32) -> Option<Term> {
        self.all(bit).next()?.first().copied()
    }

    fn offset(&self) -> &[Term] {
        self.all(ImageOperands::ConstOffset | ImageOperands::Offset).next().unwrap_or_default()
    }
}

/// An image operand: its type, its address, and its sampler's.
#[derive(Clone, Copy)]
struct Image {
    ty: ImageType,
    image: Row,
    sampler: Row,
}

impl Loader<'_> {
    fn image_operand(&mut self, inst: &Inst<'_>) -> Result<Image> {
        let mut value = self.operand(inst, 0)?;
        if let Ok((_, pointee)) = self.pointer_type(value.ty) {
            value = Value { ty: pointee, terms: self.load(&value)?.into() };
        }
        match self.types[value.ty].shape {
            Shape::Image(ty) | Shape::SampledImage(ty) => {
                Ok(Image { ty, image: value.terms[0].row, sampler: value.terms[value.terms.len() - 1].row })
            }
            _ => malformed("its operand is not an image"),
        }
    }

    fn extras(&mut self, inst: &Inst<'_>, at: usize) -> Result<Extras> {
        let (mut extras, mut next) = (Extras::default(), at + 1);
        let present = inst.operands.get(at).copied().unwrap_or(0);
        for bit in (0..32).map(|shift| 1 << shift).filter(|bit| present & bit != 0) {
            let count = match bit {
                ImageOperands::Grad => 2,
                ImageOperands::Offsets | ..=ImageOperands::MakeTexelVisible => 1,
                _ => 0,
            };
            for _ in 0..count {
                extras.0.push((bit, self.terms(inst, next)?));
                next += 1;
            }
        }
        Ok(extras)
    }

    pub(super) fn sparse_image(&mut self, inst: &Inst<'_>) -> Result<Vec<Term>> {
        let op = match inst.op {
            Op::ImageSparseTexelsResident => {
                let (code, limit) = (self.scalar(inst, 0)?, self.emit.uint(Question::INTEGER_ANSWERS * 3 / 4));
                return Ok(vec![self.emit.compare(Op::ULessThan, code, limit)]);
            }
            Op::ImageSparseSampleImplicitLod => Op::ImageSampleImplicitLod,
            Op::ImageSparseSampleExplicitLod => Op::ImageSampleExplicitLod,
            Op::ImageSparseSampleDrefImplicitLod => Op::ImageSampleDrefImplicitLod,
            Op::ImageSparseSampleDrefExplicitLod => Op::ImageSampleDrefExplicitLod,
            Op::ImageSparseFetch => Op::ImageFetch,
            Op::ImageSparseRead => Op::ImageRead,
            Op::ImageSparseGather => Op::ImageGather,
            Op::ImageSparseDrefGather => Op::ImageDrefGather,
            op => return unsupported(format!("Op{op}")),
        };
        let ty = match &self.types[self.ty(inst.ty)?].shape {
            Shape::Struct { members, .. } if members.len() == 2 => members[1].ty,
            _ => return malformed("its result is not a code and a texel"),
        };
        // The residency code follows from the texel, and so from the image and the place, however those are spelled.
        let texel = self.image(&Inst { op, ..*inst }, ty)?;
        Ok([self.ask(Op::ImageSparseTexelsResident, &texel, [U32]), texel].concat())
    }

    pub(super) fn image(&mut self, inst: &Inst<'_>, result: TypeId) -> Result<Vec<Term>> {
        let image = self.image_operand(inst)?;
        let (ty, count) = (self.component(result), self.types[result].scalars as usize);
        let mut terms = match inst.op {
            Op::Image => return Ok(vec![Term { row: image.image, ty: ADDRESS }]),
            Op::ImageTexelPointer => {
                let extras = Extras(vec![(ImageOperands::Sample, self.terms(inst, 2)?)]);
                return Ok(vec![self.texel(inst, image, &extras)?]);
            }
            Op::ImageFetch | Op::ImageRead => {
                let extras = self.extras(inst, 2)?;
                let pointer = self.texel(inst, image, &extras)?.row;
                let mut terms: Vec<Term> = (0..4).map(|_| self.emit.fresh(image.ty.ty)).collect();
                if image.ty.ty.width() == 64 {
                    terms.splice(1.., [0, 0, 1].map(|bits| self.emit.constant(image.ty.ty, bits)));
                }
                self.emit.push(Instruction::Load { pointer, parts: texel_parts(&terms) });
                terms
            }
            Op::ImageQuerySamples => vec![self.measure(image)[2]],
            Op::ImageQueryLevels => vec![self.measure(image)[4]],
            Op::ImageQuerySize | Op::ImageQuerySizeLod => {
                let level = if inst.op == Op::ImageQuerySize { self.emit.uint(0) } else { self.scalar(inst, 1)? };
                let measures = self.measure(image);
                let halved = self.emit.scale(Op::ShiftRightLogical, &measures[..image.ty.axes()], level);
                let mut size: Vec<Term> =
                    halved.into_iter().map(|length| self.emit.with_bits(Op::UMax, length, 1)).collect();
                size.push(self.emit.with_bits(Op::UDiv, measures[3], if image.ty.is_cube() { 6 } else { 1 }));
                size
            }
            Op::ImageQueryLod => {
                let position = self.terms(inst, 1)?;
                let level = self.level_of_detail(image, &position, &Extras::default());
                let (levels, zero) = (self.measure(image)[4], self.emit.float(F32, 0.0));
                let last = self.emit.with_bits(Op::ISub, levels, 1);
                let last = self.emit.compute(Op::ConvertUToF, F32, &[last]);
                vec![self.emit.compute(Op::NClamp, F32, &[level, zero, last]), level]
            }
            Op::ImageQueryFormat | Op::ImageQueryOrder => return unsupported(format!("Op{}", inst.op)),
            _ => self.sample(inst, image)?,
        };
        terms.truncate(count);
        let ty = ty?;
        Ok(if terms.iter().all(|term| term.ty.width() == ty.width()) {
            terms
        } else {
            self.convert_all(if ty.is_float() { Op::FConvert } else { Op::UConvert }, ty, &terms)
        })
    }

    fn measure(&mut self, image: Image) -> [Term; 5] {
        let to = self.emit.rows(5);
        self.emit.push(Instruction::Measure { to, image: image.image });
        [0, 1, 2, 3, 4].map(|index| Term { row: to + index, ty: U32 })
    }

    /// The pointer to the texel at the integer coordinates in operand 1.
    fn texel(&mut self, inst: &Inst<'_>, image: Image, extras: &Extras) -> Result<Term> {
        let (coordinates, axes) = (self.terms(inst, 1)?, image.ty.axes());
        let mut position = [self.emit.uint(0); 5];
        for (axis, &coordinate) in coordinates.iter().enumerate().take(axes) {
            position[axis] =
                extras.offset().get(axis).map_or(coordinate, |&offset| self.emit.binary(Op::IAdd, coordinate, offset));
        }
        let layer = coordinates.get(axes).copied().filter(|_| image.ty.is_arrayed || image.ty.is_cube());
        let sample = extras.scalar(ImageOperands::Sample).filter(|_| image.ty.is_multisampled);
        for (index, term) in [(2, sample), (3, layer), (4, extras.scalar(ImageOperands::Lod))] {
            position[index] = term.unwrap_or(position[index]);
        }
        Ok(self.emit.result(ADDRESS, |to| Instruction::Texel {
            to,
            image: image.image,
            position: position.map(|term| term.row),
        }))
    }

    pub(super) fn image_write(&mut self, inst: &Inst<'_>) -> Result<()> {
        let (image, given, extras) = (self.image_operand(inst)?, self.terms(inst, 2)?, self.extras(inst, 3)?);
        let pointer = self.texel(inst, image, &extras)?.row;
        let format = Format::of(image.ty.format);
        let component = |index: usize| match given.get(index) {
            Some(&term) if image.ty.ty.width() == 64 => term,
            Some(&term) if index < format.components => self.quantise(term, &format, index),
            _ if image.ty.ty.is_float() => self.emit.float(F32, f64::from(index == 3)),
            _ => self.emit.uint((index == 3).into()),
        };
        let terms: Vec<Term> = (0..4).map(component).collect();
        self.emit.push(Instruction::Store { pointer, parts: texel_parts(&terms) });
        Ok(())
    }

    /// A component, rounded and clamped as an image of this format would store it.
    fn quantise(&mut self, term: Term, format: &Format, index: usize) -> Term {
        let (emit, width) = (&mut self.emit, if format.width == 10 && index == 3 { 2 } else { format.width });
        let term = if term.ty.is_float() { emit.compute(Op::FConvert, F32, &[term]) } else { Term { ty: U32, ..term } };
        match format.kind {
            _ if width == 32 => term,
            Kind::Float => {
                let half = emit.compute(Op::FConvert, F16, &[term]);
                emit.compute(Op::FConvert, F32, &[half])
            }
            Kind::Norm { is_signed } => {
                let norm = Norm { width, is_signed };
                let whole = norm.encode(emit, term);
                norm.decode(emit, whole)
            }
            Kind::Integer { is_signed } => {
                let low = Term { ty: Scalar::Int(width), ..emit.with_bits(Op::BitwiseAnd, term, mask(width)) };
                emit.compute(if is_signed { Op::SConvert } else { Op::UConvert }, U32, &[low])
            }
        }
    }

    fn sample(&mut self, inst: &Inst<'_>, image: Image) -> Result<Vec<Term>> {
        let name = inst.op.name().unwrap_or_default();
        let (has_reference, gathers) = (name.contains("Dref"), name.contains("Gather"));
        let extras = self.extras(inst, 2 + usize::from(has_reference || gathers))?;
        let mut coordinates = self.terms(inst, 1).map(|terms| self.convert_all(Op::FConvert, F32, &terms))?;
        let mut reference = if has_reference { Some(self.scalar(inst, 2)?) } else { None };
        let axes = if image.ty.is_cube() { 3 } else { image.ty.axes() };
        if coordinates.len() < axes + usize::from(image.ty.is_arrayed || name.contains("Proj")) {
            return malformed("it has too few coordinates");
        }
        if image.ty.dim == Dim::Rect || image.ty.ty.width() == 64 {
            return unsupported("sampling of rectangle or 64-bit images");
        }
        if name.contains("Proj") {
            reference = reference.map(|reference| self.emit.binary(Op::FDiv, reference, coordinates[axes]));
            coordinates = self.emit.scale(Op::FDiv, &coordinates, coordinates[axes]);
        }

        let zero = self.emit.uint(0);
        let mut level = match extras.scalar(ImageOperands::Lod) {
            Some(level) => level,
            None if gathers => Term { ty: F32, ..zero },
            None => self.level_of_detail(image, &coordinates[..axes], &extras),
        };
        for (bit, op) in [(ImageOperands::Bias, Op::FAdd), (ImageOperands::MinLod, Op::NMax)] {
            level = extras.scalar(bit).map_or(level, |term| self.emit.binary(op, level, term));
        }
        let rows = |terms: &[Term]| [0, 1, 2].map(|axis| terms.get(axis).unwrap_or(&zero).row);
        let sample = Sample {
            to: 0,
            ty: image.ty,
            image: image.image,
            sampler: image.sampler,
            position: rows(&coordinates[..axes]),
            offset: rows(extras.offset()),
            layer: if image.ty.is_arrayed { coordinates[axes].row } else { zero.row },
            level: level.row,
            reference: reference.map(|term| term.row),
            gather: if inst.op == Op::ImageGather {
                Some(self.scalar(inst, 2)?.row)
            } else {
                gathers.then_some(zero.row)
            },
        };
        let mut emit = |offset: [Row; 3]| {
            let to = self.emit.rows(4);
            self.emit.push(Instruction::Sample(Box::new(Sample { to, offset, ..sample.clone() })));
            [0, 1, 2, 3].map(|index| Term { row: to + index, ty: image.ty.ty })
        };
        // With four offsets, each result is the last texel of a gather of its own.
        let offsets = extras.all(ImageOperands::ConstOffsets | ImageOperands::Offsets).next();
        Ok(match offsets {
            Some(offsets) => offsets.chunks(2).take(4).map(|offset| emit(rows(offset))[3]).collect(),
            None => emit(sample.offset).to_vec(),
        })
    }

    /// The base-2 logarithm of how many texels a step to the next fragment crosses.
    fn level_of_detail(&mut self, image: Image, position: &[Term], extras: &Extras) -> Term {
        let measures = self.measure(image);
        let mut scales = self.convert_all(Op::ConvertUToF, F32, &measures[..image.ty.axes()]);
        if image.ty.is_cube() {
            // A face spans twice the largest coordinate. The change of that coordinate is disregarded.
            let magnitudes: Vec<Term> = position.iter().map(|&x| self.emit.unary(Op::FAbs, x)).collect();
            let largest = self.emit.reduce(Op::NMax, &magnitudes);
            let span = self.emit.binary(Op::FAdd, largest, largest);
            scales = vec![self.emit.binary(Op::FDiv, scales[0], span); 3];
        }
        let [x, y] = [0, 1].map(|axis| {
            let given = extras.all(ImageOperands::Grad).nth(axis as usize).map(<[Term]>::to_vec);
            let gradient = given.unwrap_or_else(|| self.difference(position, axis, true));
            let texels = self.emit.pairwise(Op::FMul, &gradient, &scales);
            self.emit.length(&texels)
        });
        let longest = self.emit.binary(Op::NMax, x, y);
        let positive = self.emit.with_float(Op::NMax, longest, f32::MIN_POSITIVE.into());
        self.emit.unary(Op::Log2, positive)
    }
}

/// A 64-bit format has one component.
fn texel_parts(terms: &[Term]) -> Box<[Part]> {
    let end = if terms[0].ty.width() == 64 { 4 } else { Extent::TEXEL_BYTES };
    (0..end).step_by(4).zip(terms).map(|(offset, &term)| Part { term, offset }).collect()
}

enum Kind {
    Float,
    Norm { is_signed: bool },
    Integer { is_signed: bool },
}

struct Format {
    components: usize,
    /// Of the first component.
    width: u32,
    kind: Kind,
}

impl Format {
    /// Reads it from its name, such as `Rg16f`. Packed floats are held as halves, and an unknown format loses nothing.
    fn of(format: u32) -> Format {
        let name = case_name("ImageFormat", format);
        let digits: String =
            name.chars().skip_while(char::is_ascii_alphabetic).take_while(char::is_ascii_digit).collect();
        let components = match name {
            "R11fG11fB10f" => 3,
            _ if name.starts_with("Rgb") || digits.is_empty() => 4,
            _ => 1 + usize::from(name.starts_with("Rg")),
        };
        let kind = match name.chars().last() {
            Some('f') => Kind::Float,
            Some('i') => Kind::Integer { is_signed: !name.ends_with("ui") },
            _ => Kind::Norm { is_signed: name.ends_with("Snorm") },
        };
        Format { components, width: digits.parse().unwrap_or(32).min(32), kind }
    }
}
