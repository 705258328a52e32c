//! The interpreter's images as wgpu's textures.
//!
//! The interpreter keeps four 32-bit numbers for each texel. A sampled image keeps them on the device too, and a
//! storage image has the format that the shader declares.

use planish::interp::{Buffer, Descriptor, Extent, ImageType, Scalar};
use planish_gpu::wgpu::{
    self, TextureFormat as Format, TextureSampleType, TextureUsages, TextureViewDimension as Shape,
};
use planish_gpu::{Error, WgpuContext, f16};
use planish_spec::Dim;
use planish_spec::grammar::Enumeration;

const STORAGE_FORMATS: [(&str, Format); 16] = [
    ("Rgba32f", Format::Rgba32Float),
    ("Rgba32i", Format::Rgba32Sint),
    ("Rgba32ui", Format::Rgba32Uint),
    ("Rg32f", Format::Rg32Float),
    ("Rg32i", Format::Rg32Sint),
    ("Rg32ui", Format::Rg32Uint),
    ("R32f", Format::R32Float),
    ("R32i", Format::R32Sint),
    ("R32ui", Format::R32Uint),
    ("Rgba16f", Format::Rgba16Float),
    ("Rgba16i", Format::Rgba16Sint),
    ("Rgba16ui", Format::Rgba16Uint),
    ("Rgba8", Format::Rgba8Unorm),
    ("Rgba8Snorm", Format::Rgba8Snorm),
    ("Rgba8i", Format::Rgba8Sint),
    ("Rgba8ui", Format::Rgba8Uint),
];

pub struct Image {
    pub view: wgpu::TextureView,
    texture: wgpu::Texture,
    ty: ImageType,
    shape: Shape,
    extent: Extent,
}

fn format_of(ty: ImageType) -> Option<Format> {
    match (ty.is_storage, ty.ty, ty.signed) {
        (true, ..) => {
            let name = Enumeration::named("ImageFormat")?.case(ty.format)?.name;
            STORAGE_FORMATS.iter().find(|pair| pair.0 == name).map(|pair| pair.1)
        }
        (false, Scalar::Float(_), _) => Some(Format::Rgba32Float),
        (false, _, true) => Some(Format::Rgba32Sint),
        (false, _, false) => Some(Format::Rgba32Uint),
    }
}

impl Image {
    pub fn upload(context: &WgpuContext, name: &Descriptor, ty: ImageType, data: &Buffer) -> Result<Image, Error> {
        let refused = |cause: &str| context.refused(format_args!("{name} {cause}"));
        let format = format_of(ty).ok_or_else(|| refused("has a format that is not one of WGSL's for storage"))?;
        let shape = match (ty.dim, ty.is_arrayed, ty.is_multisampled) {
            (Dim::_1D, false, false) => Shape::D1,
            (Dim::_2D, false, false) => Shape::D2,
            (Dim::_2D, true, false) => Shape::D2Array,
            (Dim::_3D, false, false) => Shape::D3,
            (Dim::Cube, false, false) => Shape::Cube,
            _ => return Err(refused("is a kind of image that only the interpreter takes")),
        };
        let is_whole =
            |extent: &Extent| extent.texels().checked_mul(Extent::TEXEL_BYTES) == Some(data.bytes().len() as u64);
        let extent = data.extent().filter(|extent| extent.levels == 1 && is_whole(extent));
        let extent = extent.ok_or_else(|| refused("needs an image of one level"))?;
        let ([width, height, depth], layers) = (extent.size, extent.layers);
        let usage = if ty.is_storage { TextureUsages::STORAGE_BINDING } else { TextureUsages::TEXTURE_BINDING };
        let descriptor = wgpu::TextureDescriptor {
            label: Some(&name.name),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: depth.saturating_mul(layers) },
            mip_level_count: 1,
            sample_count: 1,
            dimension: shape.compatible_texture_dimension(),
            format,
            usage: usage | TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        let texture = context.guard(|| context.device.create_texture(&descriptor))?;
        let whole = wgpu::TextureViewDescriptor { dimension: Some(shape), ..Default::default() };
        let image = Image { view: context.guard(|| texture.create_view(&whole))?, texture, ty, shape, extent };
        let (bytes, size) = (image.encode(data.bytes()), descriptor.size);
        context.guard(|| context.queue.write_texture(image.texture.as_image_copy(), &bytes, image.layout(), size))?;
        Ok(image)
    }

    pub fn binding_type(&self, is_writable: bool, is_readable: bool) -> wgpu::BindingType {
        let (format, view_dimension) = (self.texture.format(), self.shape);
        let access = match (is_writable, is_readable) {
            (true, true) => wgpu::StorageTextureAccess::ReadWrite,
            (true, false) => wgpu::StorageTextureAccess::WriteOnly,
            (false, _) => wgpu::StorageTextureAccess::ReadOnly,
        };
        let sample_type = match format {
            _ if self.ty.is_storage => return wgpu::BindingType::StorageTexture { access, format, view_dimension },
            Format::Rgba32Sint => TextureSampleType::Sint,
            Format::Rgba32Uint => TextureSampleType::Uint,
            _ => TextureSampleType::Float { filterable: false },
        };
        wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }
    }

    /// How many components a texel has on the device, and the bytes of each.
    fn components(&self) -> (usize, usize) {
        let format = self.texture.format();
        let count = usize::from(format.components());
        (count, format.block_copy_size(None).unwrap_or_default() as usize / count)
    }

    fn row_bytes(&self) -> usize {
        let (count, size) = self.components();
        (self.texture.width() as usize * count * size).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize)
    }

    fn layout(&self) -> wgpu::TexelCopyBufferLayout {
        let bytes_per_row = Some(self.row_bytes() as u32);
        let rows_per_image = Some(self.texture.height());
        wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image }
    }

    /// The size of a buffer with all its texels.
    pub fn copy_size(&self) -> u64 {
        self.row_bytes() as u64 * u64::from(self.texture.height()) * u64::from(self.texture.depth_or_array_layers())
    }

    pub fn copy_out(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) {
        let target = wgpu::TexelCopyBufferInfo { buffer, layout: self.layout() };
        encoder.copy_texture_to_buffer(self.texture.as_image_copy(), target, self.texture.size());
    }

    /// For each component that the device keeps, its index among the interpreter's and its offset in a copy.
    fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        let (count, size) = self.components();
        let width = self.texture.width() as usize;
        let row_bytes = self.row_bytes();
        (0..self.extent.texels() as usize).flat_map(move |texel| {
            let start = texel / width * row_bytes + texel % width * count * size;
            (0..count).map(move |component| (4 * texel + component, start + component * size))
        })
    }

    fn encode(&self, texels: &[u8]) -> Vec<u8> {
        let mut bytes = vec![0; self.copy_size() as usize];
        let (_, size) = self.components();
        let format = self.texture.format();
        for (index, offset) in self.places() {
            let bits = u32::from_le_bytes(texels.as_chunks().0[index]);
            let stored = match (format, f32::from_bits(bits)) {
                (Format::Rgba16Float, number) => f16::from_f32(number).to_bits().into(),
                (Format::Rgba8Unorm, number) => (number.clamp(0.0, 1.0) * 255.0).round() as u32,
                (Format::Rgba8Snorm, number) => (number.clamp(-1.0, 1.0) * 127.0).round() as i32 as u32,
                _ => bits,
            };
            bytes[offset..][..size].copy_from_slice(&stored.to_le_bytes()[..size]);
        }
        bytes
    }

    /// Components that the format lacks are 0, and alpha is 1.
    pub fn decode(&self, bytes: &[u8]) -> Buffer {
        let ((_, size), format) = (self.components(), self.texture.format());
        let one = if matches!(self.ty.ty, Scalar::Float(_)) { 1f32.to_bits() } else { 1 };
        let mut texels = [0, 0, 0, one].repeat(self.extent.texels() as usize);
        for (index, offset) in self.places() {
            let stored = bytes[offset..][..size].iter().rev().fold(0, |high, &byte| high << 8 | u32::from(byte));
            let signed = planish_spec::arith::sign_extend(stored.into(), 8 * size as u32) as i32;
            texels[index] = match format {
                Format::Rgba16Float => f16::from_bits(stored as u16).to_f32().to_bits(),
                Format::Rgba8Unorm => (stored as f32 / 255.0).to_bits(),
                Format::Rgba8Snorm => (signed as f32 / 127.0).max(-1.0).to_bits(),
                _ if self.ty.signed => signed as u32,
                _ => stored,
            };
        }
        Buffer::image(self.extent, texels.into_iter().flat_map(u32::to_le_bytes).collect())
    }
}
