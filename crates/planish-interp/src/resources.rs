//! The memory that a shader is given: buffers, images, samplers and push constants.

use std::collections::BTreeMap;
use std::fmt;

use crate::code::address;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
}

impl Binding {
    /// The handle of the first acceleration structure on this binding. Nothing need be bound there.
    pub(crate) fn scene(self) -> u64 {
        u64::from(self.set as u8) << 48 | u64::from(self.binding as u16) << 32
    }

    pub(crate) fn of_scene(handle: u64) -> Binding {
        Binding { set: (handle >> 48) as u8 as u32, binding: (handle >> 32) as u16 as u32 }
    }

    /// Stands for the shader record of a ray-tracing stage, which has no binding of its own.
    pub const SHADER_RECORD: Binding = Binding { set: u32::MAX, binding: 0 };
    /// The set that stands for the descriptor heaps. Each type of descriptor there has a binding of its own.
    pub const HEAP_SET: u32 = u32::MAX - 1;
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Binding::SHADER_RECORD => f.write_str("the shader record"),
            Binding { set: Binding::HEAP_SET, .. } => f.write_str("a descriptor heap"),
            Binding { set, binding } => write!(f, "binding {set}.{binding}"),
        }
    }
}

/// Names a buffer among the [`Resources`] that it was added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle(pub(crate) usize);

impl Handle {
    /// The physical pointer to its first byte.
    pub fn address(self) -> u64 {
        address::of_region(address::FIRST_PHYSICAL + self.0 as u64)
    }
}

/// The shape of an image. Its texels are stored by level, then layer, slice and row, and each is four
/// 32-bit numbers whatever the format. A cube takes six layers, and samples count as slices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: [u32; 3],
    pub layers: u32,
    pub levels: u32,
}

impl Extent {
    pub const TEXEL_BYTES: u64 = 16;

    pub fn size_at(&self, level: u32) -> [u32; 3] {
        self.size.map(|length| length.checked_shr(level).unwrap_or(0).max(1))
    }

    /// The number of texels in all levels.
    pub fn texels(&self) -> u64 {
        self.texels_before(self.levels)
    }

    fn texels_before(&self, level: u32) -> u64 {
        let count =
            |level| self.size_at(level).iter().fold(self.layers.into(), |n: u64, &x| n.saturating_mul(x.into()));
        (0..level.min(u32::BITS)).map(count).fold(0, u64::saturating_add)
    }

    /// The offset in bytes of a texel, if the image has it.
    pub(crate) fn offset(&self, position: [u32; 3], layer: u32, level: u32) -> Option<u64> {
        let size = self.size_at(level);
        let is_inside = level < self.levels && layer < self.layers && (0..3).all(|axis| position[axis] < size[axis]);
        let step = |index: u64, axis: usize| index.checked_mul(size[axis].into())?.checked_add(position[axis].into());
        let index = [2, 1, 0].into_iter().try_fold(u64::from(layer), step).filter(|_| is_inside)?;
        index.checked_add(self.texels_before(level))?.checked_mul(Extent::TEXEL_BYTES)
    }
}

/// The bytes of a buffer or of an image, little-endian.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Buffer {
    pub(crate) bytes: Vec<u8>,
    /// For each byte; or empty, if all are defined.
    pub(crate) undefined: Vec<bool>,
    pub(crate) extent: Option<Extent>,
}

impl Buffer {
    pub fn new(bytes: Vec<u8>) -> Buffer {
        Buffer { bytes, ..Buffer::default() }
    }

    pub fn from_words(words: &[u32]) -> Buffer {
        Buffer::new(words.iter().flat_map(|word| word.to_le_bytes()).collect())
    }

    pub fn image(extent: Extent, bytes: Vec<u8>) -> Buffer {
        Buffer { extent: Some(extent), ..Buffer::new(bytes) }
    }

    /// `undefined` marks the bytes that have no value. Those past its end have one.
    pub fn from_parts(bytes: Vec<u8>, mut undefined: Vec<bool>) -> Buffer {
        if !undefined.is_empty() {
            undefined.resize(bytes.len(), false);
        }
        Buffer { bytes, undefined, extent: None }
    }

    /// The bytes, and a mark for each that is undefined. There may be no marks if none is.
    pub fn into_parts(self) -> (Vec<u8>, Vec<bool>) {
        (self.bytes, self.undefined)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Fills all that follows some bytes with copies of them. Which bytes are undefined does not change.
    pub fn repeat(&mut self, period: std::ops::Range<usize>) {
        for start in (period.end..self.bytes.len()).step_by(period.len().max(1)) {
            let length = period.len().min(self.bytes.len() - start);
            self.bytes.copy_within(period.start.min(start)..period.start.min(start) + length, start);
        }
    }

    /// Drops the bytes past this many.
    pub fn truncate(&mut self, length: usize) {
        self.bytes.truncate(length);
        self.undefined.truncate(length);
    }

    pub fn extent(&self) -> Option<Extent> {
        self.extent
    }

    /// Whether both buffers have these bytes, with the same values and the same ones undefined.
    pub fn matches_within(&self, other: &Buffer, span: std::ops::Range<usize>) -> bool {
        let [ours, theirs] =
            [self, other].map(|buffer| buffer.undefined.get(span.clone()).filter(|it| it.contains(&true)));
        ours == theirs && self.bytes.get(span.clone()).is_some_and(|bytes| Some(bytes) == other.bytes.get(span))
    }

    /// The number in up to 8 bytes, if they are within the buffer and defined.
    #[inline(always)]
    pub fn get(&self, offset: usize, size: usize) -> Option<u64> {
        let span = offset..offset.checked_add(size)?;
        let bits = match *self.bytes.get(span.clone())? {
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            ref bytes => bytes.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte)),
        };
        (self.undefined.is_empty() || !self.undefined[span].contains(&true)).then_some(bits)
    }

    /// Writes a number, or an undefined value, to up to 8 bytes, if they are within the buffer.
    #[inline(always)]
    pub fn set(&mut self, offset: usize, size: usize, value: Option<u64>) {
        let span = offset..offset.saturating_add(size.min(8));
        let source = value.unwrap_or(0).to_le_bytes();
        match self.bytes.get_mut(span.clone()) {
            Some(bytes) if bytes.len() == 4 => bytes.copy_from_slice(&source[..4]),
            Some(bytes) => bytes.copy_from_slice(&source[..bytes.len()]),
            None => return,
        }
        if value.is_none() || !self.undefined.is_empty() {
            self.undefined.resize(self.bytes.len(), false);
            self.undefined[span].fill(value.is_none());
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

/// A depth comparison passes if the reference is at most the texel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampler {
    /// Whether to blend between texels and between levels, or else take the nearest.
    pub is_linear: bool,
    pub wrap: Wrap,
}

/// Everything that is bound for a run.
#[derive(Clone, Debug, Default)]
pub struct Resources {
    pub push_constants: Vec<u8>,
    pub(crate) buffers: Vec<Buffer>,
    pub(crate) bindings: BTreeMap<Binding, Vec<Handle>>,
    pub(crate) samplers: BTreeMap<Binding, Vec<Sampler>>,
}

impl Resources {
    pub fn add_buffer(&mut self, buffer: Buffer) -> Handle {
        self.buffers.push(buffer);
        Handle(self.buffers.len() - 1)
    }

    /// Binds a buffer or an image. To bind an array of descriptors, call this for each element in turn.
    pub fn bind(&mut self, binding: Binding, buffer: Handle) {
        self.bindings.entry(binding).or_default().push(buffer);
    }

    /// Binds `new` wherever `old` is bound.
    pub fn rebind(&mut self, old: Handle, new: Handle) {
        self.bindings.values_mut().flatten().filter(|bound| **bound == old).for_each(|bound| *bound = new);
    }

    /// Every buffer and image, in the order in which they were added.
    pub fn buffers(&self) -> impl Iterator<Item = (Handle, &Buffer)> {
        self.buffers.iter().enumerate().map(|(index, buffer)| (Handle(index), buffer))
    }

    pub fn bindings(&self) -> &BTreeMap<Binding, Vec<Handle>> {
        &self.bindings
    }

    pub fn samplers(&self) -> &BTreeMap<Binding, Vec<Sampler>> {
        &self.samplers
    }

    /// What has been bound there, in order.
    pub fn bound(&self, binding: Binding) -> &[Handle] {
        self.bindings.get(&binding).map_or(&[], Vec::as_slice)
    }

    /// As [`Resources::bind`]. A sampler that is not bound is the default one.
    pub fn bind_sampler(&mut self, binding: Binding, sampler: Sampler) {
        self.samplers.entry(binding).or_default().push(sampler);
    }

    /// # Panics
    /// If the handle came from other resources, which had more buffers.
    pub fn buffer(&self, handle: Handle) -> &Buffer {
        &self.buffers[handle.0]
    }

    /// # Panics
    /// As [`Resources::buffer`].
    pub fn buffer_mut(&mut self, handle: Handle) -> &mut Buffer {
        &mut self.buffers[handle.0]
    }
}
