// Barriers, atomics and workgroup memory, which starts as zero.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;

struct Tally { count: atomic<u32>, least: atomic<i32> }
struct Item { a: u32, b: array<u32, 2> }
var<workgroup> tally: Tally;
var<workgroup> items: array<Item, 8>;
var<workgroup> rounds: u32;

// It returns early in only some invocations, and is inlined into a loop that has a barrier.
fn visit(id: u32) {
    if id > 2u {
        if (data[id] & 1u) == 0u { return; }
        items[id].b[0] += 1u;
    }
    items[id].a += id;
}

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) id: u32) {
    if id == 0u { rounds = (data[8] & 3u) + 1u; }
    let count = workgroupUniformLoad(&rounds);
    for (var i = 0u; i < count; i++) {
        workgroupBarrier();
        let neighbour = items[(id + 1u) & 7u];
        workgroupBarrier();
        items[id] = Item(neighbour.a + i, neighbour.b);
        visit(id);
    }
    atomicAdd(&tally.count, items[id].a);
    atomicMin(&tally.least, i32(data[id]));
    workgroupBarrier();
    let before = atomicLoad(&tally.count);
    workgroupBarrier();
    if id == 0u {
        let exchange = atomicCompareExchangeWeak(&tally.count, before + 1u, 5u);
        data[32] = exchange.old_value + u32(exchange.exchanged) + atomicExchange(&tally.count, 1u);
        let seen = atomicLoad(&tally.least);
        atomicStore(&tally.least, 3);
        data[33] = u32(seen + atomicLoad(&tally.least));
    }
    data[16u + id] = before + items[id].b[0];
}
