//! What one binding of the shader holds on the device.

use planish::interp::{Buffer, Descriptor, DescriptorKind, Handle, Program, Resources};
use planish_gpu::wgpu::{self, BindingResource, BindingType, BufferBindingType, BufferUsages};
use planish_gpu::{Error, WgpuContext};

use super::images::Image;

pub struct Resource {
    pub ty: BindingType,
    object: Object,
    /// If the shader may write it: whose contents it is, and the buffer through which they come back.
    result: Option<(Handle, wgpu::Buffer)>,
}

enum Object {
    Buffer(wgpu::Buffer),
    Image(Image),
    Sampler(wgpu::Sampler),
}

impl Resource {
    /// `views` are the variables that have the binding, of which there is at least one.
    pub fn upload(
        context: &WgpuContext,
        program: &Program,
        views: &[Descriptor],
        resources: &Resources,
    ) -> Result<Resource, Error> {
        let (first, is_writable) = (&views[0], views.iter().any(|view| view.is_writable));
        let refused = |cause: &str| context.refused(format_args!("{first} {cause}"));
        let is_like_first = |view: &Descriptor| match (view.kind, first.kind) {
            (DescriptorKind::Buffer(_), DescriptorKind::Buffer(_)) => view.is_uniform == first.is_uniform,
            (kind, other) => kind == other,
        };
        if views.iter().any(|view| view.count != Some(1)) {
            return Err(refused("is an array of descriptors, which only the interpreter takes"));
        } else if views.iter().any(|view| view.has_sampler) {
            return Err(refused("is an image combined with a sampler, and wgpu takes only separate ones"));
        } else if !views.iter().all(is_like_first) {
            return Err(refused("has the binding of a variable of another kind"));
        }
        let handle =
            || resources.bound(first.binding).first().copied().ok_or_else(|| refused("has nothing bound to it"));

        let (ty, object, size) = match first.kind {
            DescriptorKind::Sampler => {
                // The interpreter's default: the nearest texel, and repeating.
                let [address_mode_u, address_mode_v, address_mode_w] = [wgpu::AddressMode::Repeat; 3];
                let repeating =
                    wgpu::SamplerDescriptor { address_mode_u, address_mode_v, address_mode_w, ..Default::default() };
                let sampler = context.guard(|| context.device.create_sampler(&repeating))?;
                (BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering), Object::Sampler(sampler), 0)
            }
            DescriptorKind::Image(ty) => {
                let image = Image::upload(context, first, ty, resources.buffer(handle()?))?;
                let ty = image.binding_type(is_writable, first.is_readable);
                let size = image.copy_size();
                (ty, Object::Image(image), size)
            }
            DescriptorKind::Buffer(_) => {
                let buffer = upload_buffer(context, program, views, resources.buffer(handle()?).bytes())?;
                let storage = BufferBindingType::Storage { read_only: !is_writable };
                let ty = if first.is_uniform { BufferBindingType::Uniform } else { storage };
                let size = buffer.size();
                (
                    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None },
                    Object::Buffer(buffer),
                    size,
                )
            }
        };
        let readback = || context.create_buffer(size, BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let result = if is_writable { Some((handle()?, readback()?)) } else { None };
        Ok(Resource { ty, object, result })
    }

    pub fn binding(&self) -> BindingResource<'_> {
        match &self.object {
            Object::Buffer(buffer) => buffer.as_entire_binding(),
            Object::Image(image) => BindingResource::TextureView(&image.view),
            Object::Sampler(sampler) => BindingResource::Sampler(sampler),
        }
    }

    /// Copies what the shader wrote to where the host can read it.
    pub fn copy_out(&self, encoder: &mut wgpu::CommandEncoder) {
        match (&self.object, &self.result) {
            (Object::Buffer(buffer), Some((_, readback))) => {
                encoder.copy_buffer_to_buffer(buffer, 0, readback, 0, None)
            }
            (Object::Image(image), Some((_, readback))) => image.copy_out(encoder, readback),
            _ => {}
        }
    }

    pub fn download(&self, context: &WgpuContext, resources: &mut Resources) -> Result<(), Error> {
        let Some((handle, readback)) = &self.result else { return Ok(()) };
        let contents = resources.buffer_mut(*handle);
        *contents = context.read_mapped(readback, readback.size(), |bytes| match &self.object {
            Object::Image(image) => image.decode(bytes),
            _ => Buffer::new(bytes[..contents.bytes().len()].to_vec()),
        })?;
        Ok(())
    }
}

fn upload_buffer(
    context: &WgpuContext,
    program: &Program,
    views: &[Descriptor],
    bytes: &[u8],
) -> Result<wgpu::Buffer, Error> {
    let (first, len) = (&views[0], bytes.len() as u64);
    let fixed_size = |view: &Descriptor| match view.kind {
        DescriptorKind::Buffer(ty) => program.interface().types.size(ty),
        _ => 0,
    };
    let (min, max, alignment, usage) = match (views.iter().map(fixed_size).fold(1, u64::max), first.is_uniform) {
        (min, true) => (min, context.limits.max_uniform_buffer_binding_size, 16, BufferUsages::UNIFORM),
        (min, false) => (min, context.buffer_bytes, wgpu::COPY_BUFFER_ALIGNMENT, BufferUsages::STORAGE),
    };
    if !(min..=max).contains(&len) {
        return Err(context.refused(format_args!("{first} has {len} bytes, and must have {min} to {max}")));
    }
    let buffer = context
        .create_buffer(len.next_multiple_of(alignment), usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)?;
    let (words, rest) = bytes.split_at(bytes.len() / 4 * 4);
    context.guard(|| {
        context.queue.write_buffer(&buffer, 0, words);
        if !rest.is_empty() {
            context.queue.write_buffer(&buffer, words.len() as u64, &[rest, &[0; 3]].concat()[..4]);
        }
    })?;
    Ok(buffer)
}
