// Arrays, structs, matrices and pointers. A copy is a snapshot.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;

struct Pair { key: u32, values: array<vec2u, 2> }
alias Row = array<u32, 4>;
const PRIMES = array(2u, 3u, 5u, 7u);
const ORIGIN = Pair(1u, array(vec2u(2u), vec2u(3u, 4u)));
var<private> total = 7u;
var<private> history: Row;

fn bump(p: ptr<function, Row>, at: u32) -> u32 {
    let old = (*p)[at & 3u];
    (*p)[at & 3u] += total;
    total = total * 3u + old;
    history[old & 3u] += 1u;
    for (var i = 0u; i < (old & 3u); i++) { (*p)[i] ^= data[i + 8u] + history[i]; }
    return old;
}

fn weigh(row: Row, x: u32) -> u32 {
    var sum = total;
    for (var i = 0u; i < (x & 3u); i++) { sum = sum * 5u + row[i] + data[i]; }
    return sum;
}

@compute @workgroup_size(1)
fn main() {
    var row: Row;
    row[data[0] & 3u] = data[1];
    let copy = row;
    let weight = weigh(row, data[2]);
    let first = row[data[2] & 3u];
    row[data[3] & 3u] += bump(&row, data[2]) + bump(&row, data[3]);
    data[16] = copy[data[4] & 3u] + first + weight + weigh(row, data[5]);
    data[17] = PRIMES[data[5] & 3u] + total;

    var pair = ORIGIN;
    var v = vec4u(data[0], 1u, 2u, data[6]);
    for (var i = 0u; i < (data[7] & 3u); i++) {
        let seen = v;
        v.y += v.x;
        v[data[i] & 3u] = i;
        pair.values[1].x += seen.y;
        if v.z == 2u { pair = Pair(seen.w, array(v.zw, pair.values[0].yx)); }
    }
    data[18] = dot(v, vec4u(1u, 3u, 5u, 7u)) + (v * 3u + 1u)[data[8] & 3u];
    data[19] = pair.key + pair.values[data[9] & 1u].x + arrayLength(&data);

    var m = mat2x2f(f32(data[0] & 3u), 1.0, 2.0, f32(data[1] & 3u));
    m = m + m * 2.0;
    m = mat2x2f(0.0, 1.0, 1.0, 1.0) * m;
    m[data[2] & 1u].y = 4.0;
    let w = vec2f(1.0, 2.0) * transpose(m) - m * vec2f(0.5);
    data[20] = bitcast<u32>(w.x + w.y + determinant(m));
}
