//! Textures and storage images.
//!
//! A texture holds whole numbers, and is sampled at the centres of texels with no blending, so results are exact. Each
//! invocation has a row of the storage image to itself.

use planish_spec::{Capability, Decoration, Dim, ImageOperands, Op, StorageClass};

use super::Generator;
use super::module::{Id, Value};
use super::types::{FLOAT, INT, IVEC2, UINT, UVEC4, VEC2, VEC4};
use crate::Features;

/// The width of every image, and the height of the texture.
pub const IMAGE_SIZE: u32 = 4;
pub const TEXTURE_LEVELS: u32 = 2;

const UNKNOWN_FORMAT: u32 = 0;
const R32UI: u32 = 33;

/// Each is its own binding.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Descriptor {
    Texture = 7,
    Sampler,
    /// The texture with a sampler.
    Combined,
    Storage,
    /// The storage image again.
    StorageAlias,
}

impl Generator {
    fn descriptor_type(&mut self, descriptor: Descriptor) -> Id {
        let (texel, sampled, format) = match descriptor {
            Descriptor::Sampler => return self.module.intern(Op::TypeSampler, None, &[]),
            Descriptor::Combined => {
                let image = self.descriptor_type(Descriptor::Texture);
                return self.module.intern(Op::TypeSampledImage, None, &[image]);
            }
            Descriptor::Texture => (FLOAT, 1, UNKNOWN_FORMAT),
            Descriptor::Storage | Descriptor::StorageAlias => (UINT, 2, R32UI),
        };
        let texel = self.module.ty(texel);
        self.module.intern(Op::TypeImage, None, &[texel, Dim::_2D, 0, 0, 0, sampled, format])
    }

    fn descriptor_pointer_type(&mut self, descriptor: Descriptor) -> Id {
        let ty = self.descriptor_type(descriptor);
        self.module.intern(Op::TypePointer, None, &[StorageClass::UniformConstant, ty])
    }

    /// Gives the function a pointer to the combined texture as a parameter, and returns its type and id.
    pub fn texture_parameter(&mut self) -> (Id, Id) {
        let id = self.module.id();
        self.function.texture = Some(id);
        (self.descriptor_pointer_type(Descriptor::Combined), id)
    }

    /// A pointer to a descriptor: its variable, or a parameter.
    pub fn descriptor_variable(&mut self, descriptor: Descriptor) -> Id {
        if let Some(parameter) = self.function.texture.filter(|_| descriptor == Descriptor::Combined) {
            return parameter;
        }
        if let Some(&(_, id)) = self.descriptors.iter().find(|&&(known, _)| known == descriptor) {
            return id;
        }
        let pointer = self.descriptor_pointer_type(descriptor);
        let id = self.module.variable_of(StorageClass::UniformConstant, pointer, None);
        self.module.bind(id, descriptor as u32);
        if matches!(descriptor, Descriptor::Storage | Descriptor::StorageAlias) && self.has(Features::ALIASING) {
            self.module.decorate(id, &[Decoration::Aliased]);
        }
        self.descriptors.push((descriptor, id));
        id
    }

    fn load_descriptor(&mut self, descriptor: Descriptor) -> Id {
        let (variable, ty) = (self.descriptor_variable(descriptor), self.descriptor_type(descriptor));
        self.result(Op::Load, ty, &[variable])
    }

    fn texture(&mut self) -> Id {
        if !self.chance(40) {
            return self.load_descriptor(Descriptor::Texture);
        }
        let (combined, ty) = (self.load_descriptor(Descriptor::Combined), self.descriptor_type(Descriptor::Texture));
        self.result(Op::Image, ty, &[combined])
    }

    /// It must be used in the same block.
    fn sampled_texture(&mut self) -> Id {
        if !self.chance(50) {
            return self.load_descriptor(Descriptor::Combined);
        }
        let operands = [Descriptor::Texture, Descriptor::Sampler].map(|part| self.load_descriptor(part));
        let ty = self.descriptor_type(Descriptor::Combined);
        self.result(Op::SampledImage, ty, &operands)
    }

    /// The coordinates of a point that is `shift` texels past the corner of the texel at `whole`.
    fn normalised(&mut self, whole: Value, shift: f64) -> Id {
        let [shift, scale] = [shift, 1.0 / f64::from(IMAGE_SIZE)].map(|number| self.module.number(VEC2, number).id);
        let shifted = self.compute(Op::FAdd, VEC2, &[whole.id, shift]);
        self.compute(Op::FMul, VEC2, &[shifted.id, scale]).id
    }

    /// Samples the texture at the level that the derivatives of `whole` choose.
    pub fn sample_with_derivatives(&mut self, whole: Value) -> Value {
        let at = self.normalised(whole, 0.5);
        let texture = self.sampled_texture();
        self.compute(Op::ImageSampleImplicitLod, VEC4, &[texture, at])
    }

    fn texel_of_texture(&mut self) -> Value {
        let level = self.below(TEXTURE_LEVELS);
        let (op, mut operands) = match self.below(3) {
            0 => {
                // The coordinates may branch, and so part the image from its use.
                let (texture, at) = (self.texture(), self.expression(IVEC2, 0));
                let at = self.with_constant(Op::BitwiseAnd, at, u64::from(IMAGE_SIZE >> level) - 1);
                let level = self.module.constant(INT, level.into());
                return self.compute(Op::ImageFetch, VEC4, &[texture, at.id, ImageOperands::Lod, level.id]);
            }
            1 => {
                let (whole, level) = (self.expression(VEC2, 0), self.module.number(FLOAT, level.into()));
                (Op::ImageSampleExplicitLod, vec![self.normalised(whole, 0.5), ImageOperands::Lod, level.id])
            }
            _ => {
                let (whole, component) = (self.expression(VEC2, 0), self.below(4));
                (Op::ImageGather, vec![self.normalised(whole, 0.0), self.module.uint(component)])
            }
        };
        if self.chance(30) {
            match op {
                Op::ImageGather => operands.push(ImageOperands::ConstOffset),
                _ => operands[1] |= ImageOperands::ConstOffset,
            }
            operands.push(self.module.constant(IVEC2, 1).id);
        }
        operands.insert(0, self.sampled_texture());
        self.compute(op, VEC4, &operands)
    }

    /// A binding of the storage image, and the coordinates of a texel in this invocation's row.
    fn own_texel(&mut self) -> (Descriptor, Id) {
        let is_alias = self.chance(40) && self.has(Features::ALIASING);
        let column = if self.chance(30) {
            let any = self.expression(INT, 0);
            self.with_constant(Op::BitwiseAnd, any, u64::from(IMAGE_SIZE) - 1)
        } else {
            let column = self.below(2);
            self.module.constant(INT, column.into())
        };
        let row = self.invocation();
        let at = [column.id, self.compute(Op::Bitcast, INT, &[row]).id];
        let at = self.compute(Op::CompositeConstruct, IVEC2, &at).id;
        (if is_alias { Descriptor::StorageAlias } else { Descriptor::Storage }, at)
    }

    /// A word that is read from an image.
    pub fn image_word(&mut self) -> Value {
        self.span(|this| match this.weighted(&[50, 42, 8]) {
            0 => {
                let (descriptor, at) = this.own_texel();
                let image = this.load_descriptor(descriptor);
                let texel = this.compute(Op::ImageRead, UVEC4, &[image, at]);
                this.extract(texel, &[0])
            }
            1 => {
                let texel = this.texel_of_texture();
                this.remember(texel);
                this.digest(texel)
            }
            _ => {
                this.module.require(Capability::ImageQuery);
                let (texture, level) = (this.texture(), this.below(TEXTURE_LEVELS));
                let level = this.module.uint(level);
                let size = this.compute(Op::ImageQuerySizeLod, IVEC2, &[texture, level]);
                this.digest(size)
            }
        })
    }

    /// Reads an image, often changes the storage image, and reads the same or nearly so again.
    pub fn image_accesses(&mut self) -> Option<()> {
        let (before, script) = self.noting(Generator::image_word);
        if self.chance(80) && !self.function.is_pure {
            self.span(Generator::change_texel);
        }
        self.observe(before);
        let after = self.echo(&script, 30, Generator::image_word);
        self.observe(after);
        Some(())
    }

    fn change_texel(&mut self) {
        let ((descriptor, at), word) = (self.own_texel(), self.expression(UINT, 0));
        if self.chance(40) && self.has(Features::ATOMICS) {
            let (variable, zero) = (self.descriptor_variable(descriptor), self.module.uint(0));
            let pointer = self.module.pointer(StorageClass::Image, UINT);
            let texel = self.result(Op::ImageTexelPointer, pointer, &[variable, at, zero]);
            let scope = self.module.uint(self.widest_scope());
            let old = self.compute(Op::AtomicIAdd, UINT, &[texel, scope, zero, word.id]);
            return self.observe(old);
        }
        let (texel, image) =
            (self.compute(Op::CompositeConstruct, UVEC4, &[word.id; 4]), self.load_descriptor(descriptor));
        self.instruction(Op::ImageWrite, &[image, at, texel.id]);
    }
}
