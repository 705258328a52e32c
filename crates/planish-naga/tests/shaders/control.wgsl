// Each way of leaving a construct, and values that merge.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;

fn search(limit: u32) -> u32 {
    for (var i = 0u; i < 4u; i++) {
        for (var j = 0u; j < (limit & 3u); j++) {
            switch data[i + j] & 3u {
                case 0u: { return i * 10u + j; }
                case 1u: { continue; }
                case 2u: { if j == 1u { break; } data[20u + i] += 1u; }
                default: {}
            }
            data[24u + j] ^= i;
        }
    }
    return 99u;
}

fn pick(x: u32) -> u32 {
    switch x % 3u {
        case 0u: { return data[1]; }
        case 1u, default: { return x + 1u; }
    }
}

@compute @workgroup_size(1)
fn main() {
    var a = data[0];
    var b = data[1];
    var c = 0u;
    for (var i = 0u; i < (data[2] & 7u); i++) {
        let t = a;
        a = b;
        b = t + i;
        if (a & 1u) == 0u {
            if (b & 2u) == 0u { data[16] += 1u; continue; }
            c += data[3];
            data[17] = c;
        }
        c ^= a;
    }
    var steps = 0u;
    loop {
        let before = c;
        var fresh: u32;
        fresh += 2u;
        if (c & 4u) != 0u { c += 5u; continue; }
        c += fresh;
        continuing {
            steps++;
            data[18] += before;
            break if steps > 4u || before == data[4];
        }
    }
    let old = data[5];
    data[5] = a;
    let found = search(data[6]);
    while a > 8u && data[a & 7u] != 3u { a >>= 3u; }
    data[32] = a;
    data[33] = b + old;
    data[34] = c;
    data[35] = found + pick(a) + pick(b);
    if data[7] == 0u { return; } else if data[7] == 1u { data[36] = 1u; } else if data[7] > 4u { data[36] = 2u; }
    data[37] = steps;
}
