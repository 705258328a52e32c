//! The memory that invocations share, and the way from a pointer to its bytes.

use super::grid::Batch;
use super::races::{Access, Cell, Order};
use crate::code::address;
use crate::{Buffer, Descriptor, FaultKind, Handle, Program, Resources, Sampler};

/// The indices of the areas that are not the caller's buffers, which follow.
pub const WORKGROUP: usize = 0;
const PUSH_CONSTANTS: usize = 1;
const FIRST_BUFFER: usize = 2;
const UNBOUND: usize = usize::MAX;

pub struct Area {
    pub buffer: Buffer,
    /// Empty if races here are impossible or not looked for.
    shadow: Vec<Cell>,
}

/// Holds the caller's buffers during a run, and gives them back when it is dropped.
pub struct Memory<'a> {
    program: &'a Program,
    resources: &'a mut Resources,
    pub areas: Vec<Area>,
    /// The area that each region below the physical ones stands for.
    regions: Vec<usize>,
    /// The regions of read-only descriptors whose buffer is also bound as writable.
    read_only_aliases: Vec<u64>,
    /// For each lane, where its workgroup's memory starts.
    workgroup_starts: Vec<usize>,
    /// The base-2 logarithm of the bytes for each cell of a shadow.
    grain: u32,
    pub order: Order,
}

impl Drop for Memory<'_> {
    fn drop(&mut self) {
        self.resources.buffers.extend(self.areas.drain(FIRST_BUFFER..).map(|area| area.buffer));
    }
}

impl<'a> Memory<'a> {
    pub fn new(
        program: &'a Program,
        resources: &'a mut Resources,
        groups: usize,
        lanes: usize,
        finds_races: bool,
    ) -> Memory<'a> {
        let needs = &program.needs;
        let mut regions = vec![UNBOUND; address::FIRST_DESCRIPTOR as usize];
        (regions[address::PUSH_CONSTANTS as usize], regions[address::WORKGROUP as usize]) = (PUSH_CONSTANTS, WORKGROUP);
        let mut is_written = vec![needs.has_physical_pointers; FIRST_BUFFER + resources.buffers.len()];
        (is_written[WORKGROUP], is_written[PUSH_CONSTANTS]) = (true, false);
        for descriptor in &program.interface.descriptors {
            let handles = resources.bindings.get(&descriptor.binding).into_iter().flatten().take(descriptor.regions());
            for (region, handle) in
                (descriptor.region as usize..).zip(handles).filter(|(_, handle)| handle.0 < resources.buffers.len())
            {
                regions.resize(regions.len().max(region + 1), UNBOUND);
                regions[region] = FIRST_BUFFER + handle.0;
                is_written[FIRST_BUFFER + handle.0] |= descriptor.is_writable;
            }
        }

        let is_bound_as_writable = |descriptor: &Descriptor| {
            let buffer = resources.bound(descriptor.binding).first();
            let others = program.interface.descriptors.iter().filter(|other| other.binding != descriptor.binding);
            others.filter(|other| other.is_writable).any(|other| resources.bound(other.binding).first() == buffer)
        };
        let read_only_aliases = (program.interface.descriptors.iter())
            .filter(|descriptor| !descriptor.is_writable && is_bound_as_writable(descriptor))
            .map(|descriptor| descriptor.region)
            .collect();

        let grain = needs.narrowest_access.unwrap_or(4);
        let own = [Buffer::new(vec![0; needs.workgroup_bytes * groups]), Buffer::new(resources.push_constants.clone())];
        let area = |(buffer, is_written): (Buffer, bool)| {
            let cells = if finds_races && is_written { buffer.bytes.len().div_ceil(grain) } else { 0 };
            Area { buffer, shadow: vec![[0; 2]; cells] }
        };
        let areas = own.into_iter().chain(resources.buffers.drain(..)).zip(is_written).map(area).collect();
        let workgroup_starts = (0..lanes).map(|lane| lane / (lanes / groups) * needs.workgroup_bytes).collect();
        Memory {
            program,
            resources,
            areas,
            regions,
            read_only_aliases,
            workgroup_starts,
            grain: grain.ilog2(),
            order: Order::new(lanes, program.subgroup_size),
        }
    }

    pub fn start_batch(&mut self, batch: &Batch) {
        self.order.start_batch(batch);
        let (needs, Area { buffer, shadow }) = (&self.program.needs, &mut self.areas[WORKGROUP]);
        shadow.fill([0; 2]);
        buffer.bytes.fill(0);
        buffer.undefined.clear();
        buffer.undefined.resize(buffer.bytes.len(), true);
        for group in buffer.undefined.chunks_mut(needs.workgroup_bytes.max(1)) {
            needs.zeroed.iter().for_each(|range| group[range.clone()].fill(false));
        }
    }

    /// The area that a pointer is in, and the offset there.
    #[inline]
    pub fn area(&self, pointer: u64) -> Option<(usize, usize)> {
        let (region, offset) = address::split(pointer);
        let area = match self.regions.get(region as usize) {
            Some(&area) => area,
            None => region.checked_sub(address::FIRST_PHYSICAL)? as usize + FIRST_BUFFER,
        };
        (area < self.areas.len()).then_some((area, usize::try_from(offset).ok()?))
    }

    /// The area that has `size` bytes at a pointer, if one does.
    #[inline]
    pub fn locate(&self, pointer: u64, size: usize) -> Option<usize> {
        let (area, offset) = self.area(pointer)?;
        let length =
            if area == WORKGROUP { self.program.needs.workgroup_bytes } else { self.areas[area].buffer.bytes.len() };
        (offset + size <= length).then_some(area)
    }

    /// The pointer to `size` bytes at `offset` past `base`, which is out of bounds if they are not in the same variable.
    pub fn within_variable(&self, base: u64, offset: u64, size: u64) -> u64 {
        let (region, start) = address::split(base);
        let mut variables = self.program.needs.workgroup_variables.iter();
        let room = match variables.find(|variable| region == address::WORKGROUP && variable.contains(&start)) {
            Some(variable) => variable.end - start,
            None => address::REACH,
        };
        if offset.saturating_add(size) <= room { base.wrapping_add(offset) } else { base | address::OUT_OF_BOUNDS }
    }

    /// Access to an area, for pointers that [`Memory::locate`] has found there.
    #[inline(always)]
    pub fn open(&mut self, area: usize, size: usize, is_atomic: bool) -> Window<'_> {
        let Area { buffer, shadow } = &mut self.areas[area];
        let starts = if area == WORKGROUP { &self.workgroup_starts[..] } else { &[] };
        Window {
            buffer,
            shadow,
            starts,
            order: &self.order,
            grain: self.grain,
            size,
            is_atomic,
            races: Races::default(),
        }
    }

    pub fn has_read_only_aliases(&self) -> bool {
        !self.read_only_aliases.is_empty()
    }

    pub fn is_read_only_alias(&self, pointer: u64) -> bool {
        self.read_only_aliases.contains(&address::split(pointer).0)
    }

    /// Whether the run has written any of these bytes of a buffer. It is known only where races are looked for.
    pub fn was_written(&self, pointer: u64, size: usize) -> bool {
        let cells = |(area, offset): (usize, usize)| {
            self.areas[area].shadow.get(offset >> self.grain..=(offset + size - 1) >> self.grain)
        };
        self.area(pointer).and_then(cells).is_some_and(|cells| cells.iter().any(|&[write, _]| write != 0))
    }

    /// The caller's buffer that an area is. `None` stands for the push constants.
    pub fn handle(area: usize) -> Option<Handle> {
        area.checked_sub(FIRST_BUFFER).map(Handle)
    }

    /// The variable that a pointer leads into, and which of its descriptors.
    pub fn descriptor(&self, pointer: u64) -> Option<(&'a Descriptor, usize)> {
        let region = address::split(pointer & !address::OUT_OF_BOUNDS).0;
        self.program.interface.descriptors.iter().find_map(|descriptor| {
            let element = region.checked_sub(descriptor.region)? as usize;
            (element < descriptor.regions()).then_some((descriptor, element))
        })
    }

    pub fn sampler(&self, pointer: u64) -> Sampler {
        let bound = |(descriptor, element): (&Descriptor, usize)| {
            self.resources.samplers.get(&descriptor.binding)?.get(element).copied()
        };
        self.descriptor(pointer).and_then(bound).unwrap_or_default()
    }

    /// What a message calls the memory that a pointer is in.
    pub fn name(&self, pointer: u64) -> String {
        match (address::split(pointer & !address::OUT_OF_BOUNDS).0, self.descriptor(pointer)) {
            (_, Some((descriptor, _))) => descriptor.to_string(),
            (address::PUSH_CONSTANTS, _) => "the push constants".into(),
            (address::WORKGROUP, _) if self.program.interface.entry_point.stage.shares_outputs() => {
                "the outputs, the payload or workgroup memory".into()
            }
            (address::WORKGROUP, _) => "workgroup memory".into(),
            _ => format!("the memory at {:#x}", pointer & !address::OUT_OF_BOUNDS),
        }
    }

    /// Why a pointer cannot be used: it is out of bounds, or its descriptor is not bound.
    pub fn failure(&self, pointer: u64) -> FaultKind {
        let is_unbound = |(descriptor, _): (&Descriptor, usize)| {
            descriptor.count.is_some() && self.area(pointer & !address::OUT_OF_BOUNDS).is_none()
        };
        if self.descriptor(pointer).is_some_and(is_unbound) { FaultKind::Usage } else { FaultKind::OutOfBounds }
    }

    pub fn explain_failure(&self, pointer: u64) -> String {
        let name = self.name(pointer);
        match self.area(pointer) {
            _ if self.failure(pointer) == FaultKind::Usage => format!("nothing is bound to {name}"),
            _ if pointer & address::OUT_OF_BOUNDS != 0 => format!("an index into {name} is out of range"),
            Some((area, offset)) => {
                format!("byte {offset} of {name}, which has {} bytes", self.areas[area].buffer.bytes.len())
            }
            None => format!("{name} does not exist"),
        }
    }
}

/// The races that some accesses met.
#[derive(Default)]
pub struct Races {
    /// A lane, its pointer, its access and the earlier one.
    pub first: Option<(usize, u64, Access, Access)>,
    pub overtakes_read: bool,
}

/// Accesses of one size to one area, by lane after lane.
pub struct Window<'a> {
    buffer: &'a mut Buffer,
    shadow: &'a mut [Cell],
    /// Empty, unless this is workgroup memory.
    starts: &'a [usize],
    order: &'a Order,
    grain: u32,
    size: usize,
    is_atomic: bool,
    pub races: Races,
}

impl Window<'_> {
    #[inline(always)]
    fn offset(&self, pointer: u64, lane: usize) -> usize {
        address::split(pointer).1 as usize + self.starts.get(lane).unwrap_or(&0)
    }

    pub fn is_watched(&self) -> bool {
        !self.shadow.is_empty()
    }

    /// Records an access, and says whether a racing write has left the bytes undefined.
    #[inline(always)]
    fn is_spoiled(&mut self, pointer: u64, lane: usize, access: Access) -> bool {
        let (offset, kind) = (self.offset(pointer, lane), usize::from(self.starts.is_empty()));
        let (first, last) = (offset >> self.grain, (offset + self.size - 1) >> self.grain);
        let mut earlier = self.order.access(&mut self.shadow[first], access, self.is_atomic, lane, kind);
        for cell in first..last {
            earlier = self.order.access(&mut self.shadow[cell + 1], access, self.is_atomic, lane, kind).or(earlier);
        }
        let Some(earlier) = earlier else { return false };
        self.races.first.get_or_insert((lane, pointer, access, earlier));
        self.races.overtakes_read |= earlier == Access::Read;
        earlier != Access::Read
    }

    /// What is there, without counting as an access.
    #[inline(always)]
    pub fn peek(&self, pointer: u64, lane: usize) -> Option<u64> {
        self.buffer.get(self.offset(pointer, lane), self.size)
    }

    #[inline(always)]
    pub fn read(&mut self, pointer: u64, lane: usize) -> Option<u64> {
        if self.is_watched() && self.is_spoiled(pointer, lane, Access::Read) { None } else { self.peek(pointer, lane) }
    }

    #[inline(always)]
    pub fn write(&mut self, pointer: u64, lane: usize, value: Option<u64>) {
        let is_spoiled = self.is_watched()
            && self.is_spoiled(pointer, lane, Access::Write { changes: self.peek(pointer, lane) != value });
        self.buffer.set(self.offset(pointer, lane), self.size, value.filter(|_| !is_spoiled));
    }
}
