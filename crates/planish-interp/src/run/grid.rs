//! Where each lane is among the invocations of a run.

use planish_spec::BuiltIn;
use planish_spec::arith::mask;

/// The invocations for a patch or a primitive run as a workgroup. A stage that has no groups runs as one.
#[derive(Clone, Copy)]
pub struct Grid {
    pub groups: [u32; 3],
    pub size: [u32; 3],
    /// Whether each four lanes are 2 by 2 invocations, and not a run along x.
    pub has_quads: bool,
}

impl Grid {
    pub fn group_lanes(&self) -> usize {
        self.size.iter().product::<u32>() as usize
    }

    /// The local id of a workgroup's lane.
    fn local(&self, index: u32) -> [u32; 3] {
        if !self.has_quads {
            return coordinates(index.into(), self.size);
        }
        let [x, y, z] = coordinates((index / 4).into(), [self.size[0] / 2, self.size[1] / 2, self.size[2]]);
        [2 * x + index % 2, 2 * y + index / 2 % 2, z]
    }

    pub fn group_count(&self) -> u64 {
        self.groups.iter().fold(1, |count: u64, &length| count.saturating_mul(length.into()))
    }
}

/// What is the same for a lane in every batch.
#[derive(Clone, Copy)]
pub struct LanePosition {
    /// Its workgroup, counted from the first of the batch.
    pub group: u32,
    /// Its place among the workgroup's lanes, of which subgroups are runs.
    pub index: u32,
    pub local: [u32; 3],
}

/// The workgroups that run together, which are consecutive.
pub struct Batch {
    pub grid: Grid,
    pub subgroup_size: u32,
    pub positions: Vec<LanePosition>,
    pub first_group: u64,
    /// The id of each workgroup.
    ids: Vec<[u32; 3]>,
}

/// Whether a built-in says where an invocation is, so that the machine gives it and not the caller.
pub fn is_position(built_in: u32) -> bool {
    (BuiltIn::HelperInvocation..=BuiltIn::LocalInvocationIndex).contains(&built_in)
        || (BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask).contains(&built_in)
        || matches!(built_in, BuiltIn::SubgroupSize | BuiltIn::NumSubgroups | BuiltIn::SubgroupId)
        || matches!(built_in, BuiltIn::SubgroupLocalInvocationId | BuiltIn::DeviceIndex | BuiltIn::InvocationId)
}

fn coordinates(index: u64, size: [u32; 3]) -> [u32; 3] {
    let [x, y, _] = size.map(u64::from);
    [index % x, index / x % y, index / x / y].map(|coordinate| coordinate as u32)
}

impl Batch {
    pub fn new(grid: Grid, groups: usize, subgroup_size: u32) -> Batch {
        let position = |group, index: u32| LanePosition { group, index, local: grid.local(index) };
        let positions = (0..groups as u32)
            .flat_map(|group| (0..grid.group_lanes() as u32).map(move |index| position(group, index)));
        Batch { grid, subgroup_size, positions: positions.collect(), first_group: 0, ids: Vec::new() }
    }

    pub fn start(&mut self, first_group: u64, groups: usize) {
        self.first_group = first_group;
        self.ids.clear();
        self.ids.extend((first_group..).take(groups).map(|group| coordinates(group, self.grid.groups)));
    }

    pub fn lanes(&self) -> usize {
        self.ids.len() * self.grid.group_lanes()
    }

    /// A lane's index among all the invocations of the run.
    pub fn invocation(&self, lane: usize) -> u64 {
        self.first_group.wrapping_mul(self.grid.group_lanes() as u64).wrapping_add(lane as u64)
    }

    /// The first lane of the aligned run of `size` invocations, within a workgroup, that has this one.
    pub fn cluster(&self, lane: usize, size: u32) -> usize {
        lane - (self.positions[lane].index % size) as usize
    }

    pub fn describe(&self, lane: usize) -> String {
        let LanePosition { group, local, .. } = self.positions[lane];
        format!("invocation {local:?} of workgroup {:?}", self.ids[group as usize])
    }

    /// Gives each lane's value of one element of a built-in to `put`.
    pub fn built_in(&self, built_in: u32, element: u32, put: impl Fn(usize, u32)) {
        let (axis, size, positions) = (element as usize % 3, self.subgroup_size, &self.positions[..self.lanes()]);
        let group = |position: &LanePosition| self.ids[position.group as usize][axis];
        // This word of the mask of the lanes below `count`.
        let below = |count: u32| mask(count.saturating_sub(element.saturating_mul(32)).min(32)) as u32;
        macro_rules! each {
            ($value:expr) => {
                positions.iter().map($value).enumerate().for_each(|(lane, value)| put(lane, value))
            };
        }
        match built_in {
            BuiltIn::GlobalInvocationId => {
                each!(|position| group(position).wrapping_mul(self.grid.size[axis]).wrapping_add(position.local[axis]))
            }
            BuiltIn::LocalInvocationId => each!(|position| position.local[axis]),
            BuiltIn::LocalInvocationIndex | BuiltIn::InvocationId => {
                let [width, height, _] = self.grid.size;
                each!(|&LanePosition { local: [x, y, z], .. }| (z * height + y) * width + x)
            }
            BuiltIn::WorkgroupId => each!(group),
            BuiltIn::NumWorkgroups => each!(|_| self.grid.groups[axis]),
            BuiltIn::WorkgroupSize => each!(|_| self.grid.size[axis]),
            BuiltIn::SubgroupSize => each!(|_| size),
            BuiltIn::NumSubgroups => each!(|_| (self.grid.group_lanes() as u32).div_ceil(size)),
            BuiltIn::SubgroupId => each!(|position| position.index / size),
            BuiltIn::SubgroupLocalInvocationId => each!(|position| position.index % size),
            BuiltIn::SubgroupEqMask => {
                each!(|position| below(position.index % size + 1) ^ below(position.index % size))
            }
            BuiltIn::SubgroupGeMask => each!(|position| below(size) ^ below(position.index % size)),
            BuiltIn::SubgroupGtMask => each!(|position| below(size) ^ below(position.index % size + 1)),
            BuiltIn::SubgroupLeMask => each!(|position| below(position.index % size + 1)),
            BuiltIn::SubgroupLtMask => each!(|position| below(position.index % size)),
            _ => each!(|_| 0),
        }
    }
}
