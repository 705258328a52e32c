//! The memory that an entry point is given, and the type of each of its bytes.

use std::ops::Range;

use planish_interp::{
    Binding, Buffer, Descriptor, DescriptorKind, Extent, Field, Handle, ImageType, Number, Program, Resources, Sampler,
    Scalar, TypeId, Types, Wrap,
};
use planish_spec::{Decoration, Dim, ExecutionMode};

/// As many words as a task payload of 64 KiB has, with room for the other outputs. Matching them can take their square.
const MAX_OUTPUT_SCALARS: usize = 20_000;
/// The room that a run-time array is given.
const ARRAY_BYTES: u64 = 1 << 16;
const MAX_BYTES: u64 = 1 << 24;
/// An array of descriptors repeats after this many.
const DISTINCT_DESCRIPTORS: usize = 3;
const RUNTIME_DESCRIPTORS: u32 = 256;
/// The most bindings among which aliases are sought.
const MAX_ALIASED: usize = 32;

/// A buffer, an image or the push constants.
pub struct Area {
    /// `None` stands for the push constants.
    pub handle: Option<Handle>,
    pub name: String,
    /// `None` for an image, or for memory that has no type.
    pub ty: Option<TypeId>,
    /// By offset. They cover every byte once.
    pub cells: Vec<Field>,
    /// Whether it has a fixed size and is only read, as sizes and options are.
    pub holds_parameters: bool,
    /// The bytes of a run-time array that are drawn at random, and that the rest of it repeats.
    pub period: Option<Range<usize>>,
}

impl Area {
    /// What one of its cells holds, if that is defined. A run cannot change the push constants, so they give `None`.
    pub fn get(&self, cell: usize, resources: &Resources) -> Option<Number> {
        let cell = self.cells[cell];
        Some(Number { ty: cell.ty, bits: resources.buffer(self.handle?).get(cell.offset as usize, cell.size())? })
    }
}

pub struct Layout {
    pub areas: Vec<Area>,
    /// Everything bound, and filled with zeros.
    pub resources: Resources,
    /// Where a physical pointer to each type leads. `None` is for integers that are used as pointers.
    pub targets: Vec<(Option<TypeId>, Handle)>,
    /// The widths of float whose infinities and NaNs the entry point relies on.
    pub preserved_widths: Vec<u32>,
    /// The buffers that end in a run-time array.
    pub tails: Vec<Tail>,
    /// Pairs of buffers of which the second may also be bound in place of the first.
    pub aliases: Vec<[Handle; 2]>,
    /// Whether two words may hold an address.
    pub has_split_addresses: bool,
    bytes: u64,
}

/// The run-time array of a buffer, in bytes.
pub struct Tail {
    pub handle: Handle,
    pub start: u64,
    pub stride: u64,
}

impl Layout {
    pub fn of(program: &Program) -> Result<Layout, String> {
        let (interface, types) = (program.interface(), &program.interface().types);
        if interface.outputs.len() > MAX_OUTPUT_SCALARS {
            return Err(format!("its outputs are past the limit of {MAX_OUTPUT_SCALARS} scalars"));
        }
        let preserving = interface.modes.iter().filter(|mode| mode[0] == ExecutionMode::SignedZeroInfNanPreserve);
        let preserved_widths = preserving.flat_map(|mode| &mode[1..]).copied().collect();
        let mut layout = Layout {
            areas: Vec::new(),
            resources: Resources::default(),
            targets: Vec::new(),
            preserved_widths,
            tails: Vec::new(),
            aliases: Vec::new(),
            has_split_addresses: program.has_split_addresses(),
            bytes: 0,
        };
        if let Some(ty) = interface.push_constants {
            let size = layout.reserve(types.size(ty))?;
            layout.resources.push_constants = vec![0; size as usize];
            let cells = cover(types.fields(ty, size), size);
            layout.areas.push(Area {
                handle: None,
                name: "push constants".into(),
                ty: Some(ty),
                cells,
                holds_parameters: true,
                period: None,
            });
        }
        for (index, views) in interface.descriptors.chunk_by(|a, b| a.binding == b.binding).enumerate() {
            layout.bind(views, types, index)?;
        }
        if program.has_physical_pointers() {
            layout.add_targets(types)?;
        }
        layout.aliases = layout.find_aliases(&interface.descriptors);
        Ok(layout)
    }

    /// Two storage buffers may be one unless either is `Restrict`. That matters if one is written, and makes for
    /// plausible contents if their scalars are alike.
    fn find_aliases(&self, descriptors: &[Descriptor]) -> Vec<[Handle; 2]> {
        let may_alias = |view: &Descriptor| {
            let is_restricted = view.members.iter().any(|(_, decorations)| decorations.has(Decoration::Restrict));
            matches!(view.kind, DescriptorKind::Buffer(_))
                && !view.is_uniform
                && !is_restricted
                && view.count == Some(1)
        };
        let candidate = |views: &[Descriptor]| {
            let handle = *self.resources.bound(views[0].binding).first()?;
            let area = self.areas.iter().find(|area| area.handle == Some(handle))?;
            Some((handle, &area.cells, views.iter().any(|view| view.is_writable)))
        };
        let bindings = descriptors.chunk_by(|a, b| a.binding == b.binding).filter(|views| views.iter().all(may_alias));
        let candidates: Vec<_> = bindings.filter_map(candidate).take(MAX_ALIASED).collect();
        let mut pairs = Vec::new();
        for &(old, old_cells, is_old_written) in &candidates {
            for &(new, new_cells, is_new_written) in &candidates {
                let is_alike = |(old, new): (&Field, &Field)| (old.ty, old.pointee) == (new.ty, new.pointee);
                if old != new
                    && (is_old_written || is_new_written)
                    && old_cells.iter().zip(new_cells).take(256).all(is_alike)
                {
                    pairs.push([old, new]);
                }
            }
        }
        pairs
    }

    fn reserve(&mut self, size: u64) -> Result<u64, String> {
        self.bytes = self.bytes.saturating_add(size);
        if self.bytes > MAX_BYTES {
            Err(format!("its buffers need more than {} MiB", MAX_BYTES >> 20))
        } else {
            Ok(size)
        }
    }

    fn add(
        &mut self,
        buffer: Buffer,
        name: String,
        ty: Option<TypeId>,
        fields: Vec<Field>,
        holds_parameters: bool,
    ) -> Handle {
        let cells = cover(fields, buffer.bytes().len() as u64);
        let handle = self.resources.add_buffer(buffer);
        self.areas.push(Area { handle: Some(handle), name, ty, cells, holds_parameters, period: None });
        handle
    }

    /// Gives memory and samplers to the variables that share a binding.
    fn bind(&mut self, views: &[Descriptor], types: &Types, index: usize) -> Result<(), String> {
        let count = views.iter().map(|view| view.count.unwrap_or(RUNTIME_DESCRIPTORS)).max().unwrap_or(1) as usize;
        let mut handles = Vec::new();
        for element in 0..count.min(DISTINCT_DESCRIPTORS) {
            let name =
                |view: &Descriptor| if count > 1 { format!("element {element} of {view}") } else { view.to_string() };
            let image = views
                .iter()
                .find_map(|view| if let DescriptorKind::Image(image) = view.kind { Some((view, image)) } else { None });
            handles.extend(match image {
                Some((view, image)) => Some(self.add_image(name(view), image, index + element)?),
                None => self.add_buffer(views, types, name)?,
            });
        }
        let binding: Binding = views[0].binding;
        handles.iter().cycle().take(count).for_each(|&handle| self.resources.bind(binding, handle));
        // Neighbours differ, so that using the wrong one shows.
        for turn in (index..).take(count) {
            let wrap = [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp][turn % 3];
            self.resources.bind_sampler(binding, Sampler { is_linear: turn % 4 != 3, wrap });
        }
        Ok(())
    }

    fn add_buffer(
        &mut self,
        views: &[Descriptor],
        types: &Types,
        name: impl Fn(&Descriptor) -> String,
    ) -> Result<Option<Handle>, String> {
        let typed = || {
            views
                .iter()
                .filter_map(|view| if let DescriptorKind::Buffer(ty) = view.kind { Some((view, ty)) } else { None })
        };
        let size = self.reserve(typed().map(|(_, ty)| room_for(types, ty)).max().unwrap_or(0))?;
        // Any bits make a plausible integer but not a plausible float, so the view with most floats decides.
        let float_bytes =
            |fields: &[Field]| fields.iter().filter(|field| field.ty.is_float()).map(Field::size).sum::<usize>();
        let best = typed()
            .map(|(view, ty)| (view, ty, types.fields(ty, size)))
            .max_by_key(|(view, _, fields)| (view.is_writable, float_bytes(fields)));
        let holds_parameters = typed().all(|(view, ty)| !view.is_writable && !types.is_unsized(ty));
        let Some((view, ty, fields)) = best else { return Ok(None) };
        let handle = self.add(Buffer::new(vec![0; size as usize]), name(view), Some(ty), fields, holds_parameters);
        if let (Some((_, stride)), Some(area)) = (types.runtime_element(ty), self.areas.last_mut()) {
            // A prime number of elements, so that an index is unlikely to be wrong by just so many.
            let length =
                [1021, 251, 61].into_iter().map(|count| count * stride).find(|&bytes| bytes <= ARRAY_BYTES / 4);
            let start = types.size(ty) as usize;
            area.period = length.map(|length| start..start + length as usize);
        }
        if let Some(stride) = typed().filter_map(|(_, ty)| Some(types.runtime_element(ty)?.1)).max() {
            let start = typed().map(|(_, ty)| types.size(ty)).max().unwrap_or(0);
            self.tails.push(Tail { handle, start, stride });
        }
        Ok(Some(handle))
    }

    fn add_image(&mut self, name: String, image: ImageType, turn: usize) -> Result<Handle, String> {
        let side = if image.is_storage { 40 } else { 16 } + 4 * (turn % 3) as u32;
        let size = match image.axes() {
            1 => [1024, 1, 1],
            2 if image.is_cube() => [side, side, 1],
            2 => [side, side - 8, if image.is_multisampled { 4 } else { 1 }],
            _ => [side / 2, 8, 6],
        };
        let has_levels = !(image.is_storage || image.is_multisampled || image.dim == Dim::Buffer);
        let layers = if image.is_arrayed { 3 } else { 1 } * if image.is_cube() { 6 } else { 1 };
        let extent = Extent { size, layers, levels: if has_levels { 4 } else { 1 } };
        let bytes = self.reserve(extent.texels() * Extent::TEXEL_BYTES)?;
        let fields = (0..bytes)
            .step_by(4)
            .map(|offset| Field { offset, ty: image.ty, signed: image.signed, pointee: None, small_float: None })
            .collect();
        Ok(self.add(Buffer::image(extent, vec![0; bytes as usize]), name, None, fields, false))
    }

    /// Adds a buffer for each type that a pointer in memory leads to, filled with an array of that type.
    fn add_targets(&mut self, types: &Types) -> Result<(), String> {
        let untyped = self.add(
            Buffer::new(vec![0; ARRAY_BYTES as usize]),
            "memory behind an address".into(),
            None,
            Vec::new(),
            false,
        );
        self.targets.push((None, untyped));
        let mut next = 0;
        while let Some(area) = self.areas.get(next) {
            let pointees: Vec<TypeId> = area.cells.iter().filter_map(|cell| cell.pointee).collect();
            for ty in pointees {
                if self.targets.iter().all(|&(known, _)| known != Some(ty)) {
                    let stride = room_for(types, ty).max(1);
                    let size = self.reserve(stride.max(ARRAY_BYTES / stride * stride))?;
                    let one = types.fields(ty, stride);
                    let starts = (0..size).step_by(stride as usize);
                    let fields = starts
                        .flat_map(|start| one.iter().map(move |field| Field { offset: start + field.offset, ..*field }))
                        .collect();
                    let handle = self.add(
                        Buffer::new(vec![0; size as usize]),
                        "memory behind a pointer".into(),
                        None,
                        fields,
                        false,
                    );
                    self.targets.push((Some(ty), handle));
                }
            }
            next += 1;
        }
        Ok(())
    }
}

fn room_for(types: &Types, ty: TypeId) -> u64 {
    types.size(ty).saturating_add(if types.is_unsized(ty) { ARRAY_BYTES } else { 0 })
}

/// The fields in order, without those that overlap, and with integers in the gaps.
fn cover(mut fields: Vec<Field>, size: u64) -> Vec<Field> {
    fields.sort_by_key(|field| field.offset);
    let (mut cells, mut end) = (Vec::with_capacity(fields.len()), 0);
    for field in fields.into_iter().map(Some).chain([None]) {
        let start = field.map_or(size, |field| field.offset);
        while end < start {
            let bytes = if end % 4 == 0 && end + 4 <= start { 4 } else { 1 };
            cells.push(Field {
                offset: end,
                ty: Scalar::Int(8 * bytes),
                signed: false,
                pointee: None,
                small_float: None,
            });
            end += u64::from(bytes);
        }
        if let Some(field) = field.filter(|field| field.offset == end) {
            cells.push(field);
            end += field.size() as u64;
        }
    }
    cells
}
