//! Image types, and sampling, loading, storing and querying.

use naga::{
    BinaryOperator as B, Expression, ImageClass, ImageDimension as D, ImageQuery, Literal, MathFunction, SampleLevel,
    Scalar, ScalarKind, Statement, StorageAccess, StorageFormat as F, SwizzleComponent, TypeInner,
};
use planish_ir::{Class, Op, Type, Value};
use planish_spec::{Decoration, Dim, ImageOperands};
use rustc_hash::FxHashSet;

use super::global_uses::root_of;
use crate::Target;
use crate::error::{Result, lacks};
use crate::lower::Context;
use crate::lower::function::Lowering;
use crate::lower::types::scalar_of;
use crate::operands::Expr;
use crate::spirv_names::case_name;

/// More than any image has.
const MAX_LAYERS: f32 = 16_777_216.0;

/// SPIR-V's image formats, from number 1 on.
#[rustfmt::skip]
const FORMATS: [F; 40] = [
    F::Rgba32Float, F::Rgba16Float, F::R32Float, F::Rgba8Unorm, F::Rgba8Snorm, F::Rg32Float, F::Rg16Float,
    F::Rg11b10Ufloat, F::R16Float, F::Rgba16Unorm, F::Rgb10a2Unorm, F::Rg16Unorm, F::Rg8Unorm, F::R16Unorm, F::R8Unorm,
    F::Rgba16Snorm, F::Rg16Snorm, F::Rg8Snorm, F::R16Snorm, F::R8Snorm, F::Rgba32Sint, F::Rgba16Sint, F::Rgba8Sint,
    F::R32Sint, F::Rg32Sint, F::Rg16Sint, F::Rg8Sint, F::R16Sint, F::R8Sint, F::Rgba32Uint, F::Rgba16Uint, F::Rgba8Uint,
    F::R32Uint, F::Rgb10a2Uint, F::Rg32Uint, F::Rg16Uint, F::Rg8Uint, F::R16Uint, F::R8Uint, F::R64Uint,
];

impl Context<'_> {
    /// The type of an image. Its `variable`, if that is known, says how it is used.
    pub fn image_type(&self, ty: Type, variable: Option<Value>) -> Result<TypeInner> {
        const STORAGE: u32 = 2;
        let globals = &self.ir.globals;
        let (&[texel], &[dim, depth, arrayed, multi, sampled, format, ..]) =
            (globals.values(ty.0), globals.literals(ty.0))
        else {
            return Err(lacks("a combined image and sampler"));
        };
        let dim = match dim {
            Dim::_1D if arrayed != 0 && self.target == Target::Wgsl => return Err(lacks("a 1D image with layers")),
            Dim::_1D => D::D1,
            Dim::_2D => D::D2,
            Dim::_3D => D::D3,
            Dim::Cube => D::Cube,
            _ => return Err(lacks(format!("an image of the kind {}", case_name(Op::TypeImage, dim)))),
        };
        let allows = |denial| variable.is_none_or(|variable| globals.decoration(variable, denial).is_none());
        // Vulkan pays no heed to `depth`, so the image may have colours after all.
        let is_among = |set: &FxHashSet<Value>| variable.is_some_and(|variable| set.contains(&variable));
        let class = if sampled == STORAGE {
            let format = FORMATS.get((format as usize).wrapping_sub(1)).filter(|_| multi == 0);
            let mut access = StorageAccess::empty();
            access.set(StorageAccess::STORE, allows(Decoration::NonWritable));
            access.set(StorageAccess::LOAD, allows(Decoration::NonReadable) || access.is_empty());
            ImageClass::Storage {
                format: *format.ok_or_else(|| lacks("a storage image with no format, or with samples"))?,
                access,
            }
        } else if is_among(&self.global_uses.compared)
            || (depth == 1 && self.target == Target::Wgsl && !is_among(&self.global_uses.read_as_colour))
        {
            ImageClass::Depth { multi: multi != 0 }
        } else {
            ImageClass::Sampled { kind: scalar_of(globals, Type(texel))?.kind, multi: multi != 0 }
        };
        Ok(TypeInner::Image { dim, arrayed: arrayed != 0, class })
    }
}

#[derive(Clone, Copy)]
struct Image {
    handle: Expr,
    /// How many coordinates it has, without a layer.
    axes: u32,
    is_cube: bool,
    arrayed: bool,
    class: ImageClass,
}

/// The optional operands of an instruction.
#[derive(Default)]
struct Extras {
    bias: Option<Value>,
    level: Option<Value>,
    gradients: Option<[Value; 2]>,
    offset: Option<Value>,
    sample: Option<Value>,
}

impl Extras {
    fn of(mask: &[u32], operands: &[Value]) -> Result<Extras> {
        let (mask, mut operands, mut extras) =
            (mask.first().copied().unwrap_or(0), operands.iter().copied(), Extras::default());
        for bit in (0..32).map(|bit| mask & 1 << bit) {
            match bit {
                0 | ImageOperands::SignExtend | ImageOperands::ZeroExtend | ImageOperands::Nontemporal => {}
                ImageOperands::Bias => extras.bias = operands.next(),
                ImageOperands::Lod => extras.level = operands.next(),
                ImageOperands::Grad => extras.gradients = operands.next().zip(operands.next()).map(Into::into),
                ImageOperands::ConstOffset => extras.offset = operands.next(),
                ImageOperands::Sample => extras.sample = operands.next(),
                _ => return Err(lacks(format!("the image operand {}", case_name(Op::ImageFetch, bit)))),
            }
        }
        Ok(extras)
    }
}

impl Lowering<'_, '_> {
    pub fn image_operation(&mut self, at: Value) -> Result<Option<Expr>> {
        let (op, ty, values) = (self.view.op(at), self.view.ty(at), self.view.values(at));
        // Each use looks through these.
        if matches!(op, Op::SampledImage | Op::Image) {
            return Ok(None);
        }
        let image = self.image(values[0])?;
        let query = match (op, &values[1..]) {
            (Op::ImageQuerySizeLod | Op::ImageQuerySize, level) => {
                ImageQuery::Size { level: level.first().map(|&level| self.index(level)).transpose()? }
            }
            (Op::ImageQueryLevels, _) => ImageQuery::NumLevels,
            (Op::ImageQuerySamples, _) => ImageQuery::NumSamples,
            (Op::ImageFetch | Op::ImageRead, &[coordinate, ref rest @ ..]) => {
                return self.fetch(image, ty, coordinate, &Extras::of(self.view.literals(at), rest)?).map(Some);
            }
            (Op::ImageWrite, &[coordinate, texel, ref rest @ ..]) => {
                Extras::of(self.view.literals(at), rest)?;
                self.write_texel(image, coordinate, texel)?;
                return Ok(None);
            }
            (_, [_, ..]) if Class::of(op) == Class::ImageSample => {
                return self.sample(at, image).map(Some);
            }
            _ => return Err(lacks(format!("Op{op}"))),
        };
        let mut answer = self.emit(Expression::ImageQuery { image: image.handle, query });
        if image.arrayed && matches!(query, ImageQuery::Size { .. }) {
            let layers = self.emit(Expression::ImageQuery { image: image.handle, query: ImageQuery::NumLayers });
            let ty = self.cx.numeric_type(ty, Scalar::U32);
            answer = self.emit(Expression::Compose { ty, components: vec![answer, layers] });
        }
        self.typed(answer, ScalarKind::Uint, ty).map(Some)
    }

    fn image(&mut self, mut value: Value) -> Result<Image> {
        while matches!(self.view.op(value), Op::SampledImage | Op::Image) {
            value = self.view.values(value)[0];
        }
        let variable = Some(root_of(self.view, value)).filter(|root| !root.is_local());
        let TypeInner::Image { dim, arrayed, class } = self.cx.image_type(self.view.ty(value), variable)? else {
            return Err(lacks("this kind of image"));
        };
        let axes = 1 + u32::from(dim != D::D1) + u32::from(matches!(dim, D::D3 | D::Cube));
        Ok(Image { handle: self.value(value)?, axes, is_cube: dim == D::Cube, arrayed, class })
    }

    /// The coordinates proper, and the component after them if there is one.
    fn coordinates(&mut self, image: Image, value: Value, whole: Expr) -> Result<(Expr, Option<Expr>)> {
        if self.view.globals.member_count(self.view.ty(value)).unwrap_or(1) <= image.axes {
            return Ok((whole, None));
        }
        Ok((self.swizzle(whole, &[0, 1, 2][..image.axes as usize])?, Some(self.extract(whole, &[image.axes])?)))
    }

    fn texel_address(&mut self, image: Image, value: Value) -> Result<(Expr, Option<Expr>)> {
        if image.is_cube {
            return Err(lacks("a load from or a store to a cube image"));
        }
        let (coordinate, layer) =
            self.operand(value, ScalarKind::Sint).and_then(|whole| self.coordinates(image, value, whole))?;
        Ok((coordinate, layer.filter(|_| image.arrayed)))
    }

    fn fetch(&mut self, image: Image, ty: Type, address: Value, extras: &Extras) -> Result<Expr> {
        let (mut coordinate, array_index) = self.texel_address(image, address)?;
        if let Some(offset) = extras.offset {
            coordinate = self.operand(offset, ScalarKind::Sint).and_then(|it| self.binary(B::Add, coordinate, it))?;
        }
        let sample = extras.sample.map(|sample| self.index(sample)).transpose()?;
        let level = extras.level.map(|level| self.index(level)).transpose()?;
        let level = if image.class.is_mipmapped() {
            Some(level.unwrap_or_else(|| self.literal(Literal::I32(0))))
        } else {
            None
        };
        let texel = self.emit(Expression::ImageLoad { image: image.handle, coordinate, array_index, sample, level });
        self.texel(texel, image.class.is_depth(), ty)
    }

    /// naga reads one component of a depth image and four of any other, whatever the instruction's type.
    fn texel(&mut self, texel: Expr, is_scalar: bool, ty: Type) -> Result<Expr> {
        match (is_scalar, self.view.globals.member_count(ty).unwrap_or(1) as usize) {
            (true, 1) | (false, 4..) => Ok(texel),
            (true, len) => {
                let [zero, one] = [0.0, 1.0].map(|it| self.literal(Literal::F32(it)));
                self.compose(ty, [texel, zero, zero, one].into_iter().take(len).collect())
            }
            (false, len) => self.swizzle(texel, &[0, 1, 2][..len]),
        }
    }

    fn write_texel(&mut self, image: Image, address: Value, texel: Value) -> Result<()> {
        let ((coordinate, array_index), mut value) = (self.texel_address(image, address)?, self.value(texel)?);
        let (scalar, len) =
            (scalar_of(self.view.globals, self.view.ty(texel))?, self.view.globals.leaves(self.view.ty(texel)));
        if len < 4 {
            let (ty, zero) =
                (self.cx.insert_type(scalar.to_inner_vector(naga::VectorSize::Quad)), self.scalar(scalar, 0)?);
            let components = [value].into_iter().chain((len..4).map(|_| zero)).collect();
            value = self.emit(Expression::Compose { ty, components });
        }
        self.push(Statement::ImageStore { image: image.handle, coordinate, array_index, value });
        Ok(())
    }

    /// naga's GLSL writer panics on an offset that is a splat.
    fn texel_offset(&mut self, offset: Value) -> Result<Expr> {
        if self.view.op(offset) != Op::ConstantComposite {
            return self.value(offset);
        }
        let components = self.view.values(offset).iter().map(|&it| self.value(it)).collect::<Result<_>>()?;
        self.compose(self.view.ty(offset), components)
    }

    /// Refuses the samples that Vulkan has, and that naga or browsers lack.
    fn check_sample(&self, image: Image, extras: &Extras, gathers: bool) -> Result<()> {
        if !gathers && matches!(image.class, ImageClass::Sampled { kind: ScalarKind::Sint | ScalarKind::Uint, .. }) {
            return Err(lacks("a sample of an integer image"));
        }
        if image.axes == 1 && extras.bias.is_some() {
            return Err(lacks("a sample of a 1D image with a bias"));
        }
        if self.cx.target != Target::Wgsl {
            return Ok(());
        }
        if image.axes == 1 && (extras.gradients.is_some() || extras.offset.is_some()) {
            return Err(lacks("a sample of a 1D image with gradients or an offset"));
        }
        let steps = extras.offset.map_or(&[][..], |offset| self.view.values(offset));
        let is_far = |&step: &Value| self.view.globals.as_bits(step).is_some_and(|it| !(-8..8).contains(&(it as i32)));
        if steps.iter().any(is_far) {
            return Err(lacks("an offset of a sample that is not from -8 to 7"));
        }
        Ok(())
    }

    fn sample(&mut self, at: Value, image: Image) -> Result<Expr> {
        let (globals, op, values) = (self.view.globals, self.view.op(at), self.view.values(at));
        let [compares, projects, gathers] =
            ["Dref", "Proj", "Gather"].map(|word| op.name().is_some_and(|it| it.contains(word)));
        let (Op::SampledImage, &[_, sampler]) = (self.view.op(values[0]), self.view.values(values[0])) else {
            return Err(lacks("a combined image and sampler"));
        };
        let third = values.get(2).copied().filter(|_| compares || gathers);
        let extras = Extras::of(self.view.literals(at), &values[2 + usize::from(third.is_some())..])?;
        self.check_sample(image, &extras, gathers)?;
        let whole = self.value(values[1])?;
        let (mut coordinate, last) = self.coordinates(image, values[1], whole)?;
        let mut depth_ref = third.filter(|_| compares).map(|it| self.value(it)).transpose()?;
        let mut array_index = None;
        if let Some(last) = last.filter(|_| projects) {
            let divisor = crate::types::vector_size(image.axes as usize)
                .map_or(last, |size| self.emit(Expression::Splat { size, value: last }));
            coordinate = self.binary(B::Divide, coordinate, divisor)?;
            depth_ref = depth_ref.map(|it| self.binary(B::Divide, it, last)).transpose()?;
        } else if let Some(last) = last.filter(|_| image.arrayed) {
            let mut expr = self.math(MathFunction::Round, &[last])?;
            // Sampling clamps the layer, but only the other languages clamp a conversion.
            if self.cx.target == Target::Glsl {
                let [first, beyond] = [0.0, MAX_LAYERS].map(|it| self.literal(Literal::F32(it)));
                expr = self.math(MathFunction::Clamp, &[expr, first, beyond])?;
            }
            array_index = Some(self.build(Expression::As { expr, target: Scalar::I32 })?);
        }
        let level = match extras {
            // For any other sample, naga writes a method that HLSL lacks.
            Extras { level: Some(level), .. } if (compares || gathers) && globals.as_bits(level) == Some(0) => {
                SampleLevel::Zero
            }
            Extras { level: None, bias: None, gradients: None, .. } => {
                if gathers {
                    SampleLevel::Zero
                } else {
                    SampleLevel::Auto
                }
            }
            _ if compares || gathers => {
                return Err(lacks("a depth comparison or a gather with a level, a bias or gradients"));
            }
            Extras { level: Some(level), .. } if image.class.is_depth() => {
                let is_whole = matches!(self.view.op(level), Op::ConvertSToF | Op::ConvertUToF)
                    || globals.as_bits(level).is_some_and(|bits| f32::from_bits(bits as u32).fract() == 0.0);
                if !is_whole {
                    return Err(lacks("a sample of a depth image at a level that may not be a whole number"));
                }
                let expr = self.value(level)?;
                SampleLevel::Exact(self.build(Expression::As { expr, target: Scalar::I32 })?)
            }
            Extras { level: Some(level), .. } => SampleLevel::Exact(self.value(level)?),
            Extras { bias: Some(bias), .. } => SampleLevel::Bias(self.value(bias)?),
            Extras { gradients: Some([x, y]), .. } => SampleLevel::Gradient { x: self.value(x)?, y: self.value(y)? },
        };
        let component = third.filter(|_| !compares).and_then(|it| globals.as_int(it)).unwrap_or(0);
        let gather = gathers.then(|| SwizzleComponent::from_index(component as u32));
        let (sampler, offset) = (self.value(sampler)?, extras.offset.map(|it| self.texel_offset(it)).transpose()?);
        let (image, is_scalar, clamp_to_edge) = (image.handle, image.class.is_depth() && !gathers, false);
        let texel = self.emit(Expression::ImageSample {
            image,
            sampler,
            gather,
            coordinate,
            array_index,
            offset,
            level,
            depth_ref,
            clamp_to_edge,
        });
        self.texel(texel, is_scalar, self.view.ty(at))
    }
}
