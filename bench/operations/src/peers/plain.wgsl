// Reduce, scan and radix sort as the textbooks have them: a tile of 4,096 elements for each workgroup, no subgroups,
// and nothing passed between the workgroups of one launch.

const GROUP = 256u;
const ITEMS = 16u;
const TILE = GROUP * ITEMS;
const DIGITS = 16u;

struct Arguments {
    len: u32,
    // For a scan, 1 if it is inclusive. For a pass of a sort, the digit's first bit.
    option: u32,
}

@group(0) @binding(0) var<uniform> arguments: Arguments;
@group(0) @binding(1) var<storage> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;
// Where each tile starts: its first sum in a scan, or the place of each of its digits in a sort.
@group(0) @binding(3) var<storage> starts: array<u32>;
@group(0) @binding(4) var<storage> values: array<u32>;
@group(0) @binding(5) var<storage, read_write> moved_values: array<u32>;

struct Place {
    @builtin(local_invocation_index) lane: u32,
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
}

fn tile_of(place: Place) -> u32 {
    return place.group.y * place.groups.x + place.group.x;
}

fn tile_count() -> u32 {
    return (arguments.len + TILE - 1u) / TILE;
}

var<workgroup> sums: array<u32, GROUP>;

fn sum_of_earlier_lanes(lane: u32, own: u32) -> u32 {
    var sum = own;
    for (var distance = 1u; distance < GROUP; distance *= 2u) {
        sums[lane] = sum;
        workgroupBarrier();
        if lane >= distance {
            sum += sums[lane - distance];
        }
        workgroupBarrier();
    }
    return sum - own;
}

@compute @workgroup_size(GROUP)
fn sum_tiles(place: Place) {
    let tile = tile_of(place);
    var sum = 0u;
    for (var k = 0u; k < ITEMS; k++) {
        let i = tile * TILE + k * GROUP + place.lane;
        if i < arguments.len {
            sum += input[i];
        }
    }
    sums[place.lane] = sum;
    for (var half = GROUP / 2u; half > 0u; half /= 2u) {
        workgroupBarrier();
        if place.lane < half {
            sums[place.lane] += sums[place.lane + half];
        }
    }
    if place.lane == 0u && tile < tile_count() {
        output[tile] = sums[0];
    }
}

@compute @workgroup_size(GROUP)
fn scan_tiles(place: Place) {
    let tile = tile_of(place);
    let first = tile * TILE + place.lane * ITEMS;
    var items: array<u32, ITEMS>;
    var own = 0u;
    for (var k = 0u; k < ITEMS; k++) {
        if first + k < arguments.len {
            items[k] = input[first + k];
        }
        own += items[k];
    }
    var sum = sum_of_earlier_lanes(place.lane, own) + starts[min(tile, tile_count() - 1u)];
    for (var k = 0u; k < ITEMS; k++) {
        if first + k < arguments.len {
            output[first + k] = sum + items[k] * arguments.option;
        }
        sum += items[k];
    }
}

fn digit_of(key: u32) -> u32 {
    return (key >> arguments.option) % DIGITS;
}

var<workgroup> histogram: array<atomic<u32>, DIGITS>;

@compute @workgroup_size(GROUP)
fn count_digits(place: Place) {
    let tile = tile_of(place);
    for (var k = 0u; k < ITEMS; k++) {
        let i = tile * TILE + k * GROUP + place.lane;
        if i < arguments.len {
            atomicAdd(&histogram[digit_of(input[i])], 1u);
        }
    }
    workgroupBarrier();
    if place.lane < DIGITS && tile < tile_count() {
        output[place.lane * tile_count() + tile] = atomicLoad(&histogram[place.lane]);
    }
}

// For each digit and then each lane: how many keys it has, and later the rank in the tile of its first.
var<workgroup> counts: array<u32, DIGITS * GROUP>;
var<workgroup> digit_offsets: array<u32, DIGITS>;

// Returns the index that each of the lane's keys was moved to.
fn move_tile(place: Place) -> array<u32, ITEMS> {
    let tile = tile_of(place);
    let first = tile * TILE + place.lane * ITEMS;
    var keys: array<u32, ITEMS>;
    var ranks: array<u32, ITEMS>;
    for (var k = 0u; k < ITEMS; k++) {
        if first + k < arguments.len {
            keys[k] = input[first + k];
            let counter = digit_of(keys[k]) * GROUP + place.lane;
            ranks[k] = counts[counter];
            counts[counter] = ranks[k] + 1u;
        }
    }
    workgroupBarrier();

    var own = 0u;
    for (var k = 0u; k < DIGITS; k++) {
        own += counts[place.lane * DIGITS + k];
    }
    var rank = sum_of_earlier_lanes(place.lane, own);
    for (var k = 0u; k < DIGITS; k++) {
        let count = counts[place.lane * DIGITS + k];
        counts[place.lane * DIGITS + k] = rank;
        rank += count;
    }
    workgroupBarrier();
    if place.lane < DIGITS && tile < tile_count() {
        digit_offsets[place.lane] = starts[place.lane * tile_count() + tile] - counts[place.lane * GROUP];
    }
    workgroupBarrier();

    for (var k = 0u; k < ITEMS; k++) {
        if first + k < arguments.len {
            let digit = digit_of(keys[k]);
            ranks[k] += digit_offsets[digit] + counts[digit * GROUP + place.lane];
            output[ranks[k]] = keys[k];
        }
    }
    return ranks;
}

@compute @workgroup_size(GROUP)
fn move_keys(place: Place) {
    move_tile(place);
}

@compute @workgroup_size(GROUP)
fn move_pairs(place: Place) {
    let first = tile_of(place) * TILE + place.lane * ITEMS;
    let targets = move_tile(place);
    for (var k = 0u; k < ITEMS; k++) {
        if first + k < arguments.len {
            moved_values[targets[k]] = values[first + k];
        }
    }
}
