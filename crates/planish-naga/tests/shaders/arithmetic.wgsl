// Operators in every nesting that needs parentheses, and the built-in functions on integers.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(1)
fn main() {
    let a = data[0];
    let b = data[1];
    let c = data[2];
    let x = i32(data[3]);
    let y = i32(data[4]);
    let f = f32(x % 64) * 0.25;
    data[16] = (a + b) * c - (b - c) - a / (b * c) + a % b;
    data[17] = ((a << b) >> (c & 31u)) ^ ((a & b) | c) ^ ~(a - 1u);
    data[18] = u32(x - -y / -(x + y) + x % y + (x >> a) + (1 << b) - 2147483647 - 1);
    data[19] = select(u32(a < b), u32(c > data[5]), a < (data[6] >> 1u));
    data[20] = u32(any(vec2((a < c), b > data[7])) || (x < y && !(a == b || b <= c)));
    data[21] = clamp(a, b, c) + u32(clamp(x, y, 3)) + min(a, 9u) + u32(abs(x) + sign(y));
    data[22] = countOneBits(a) + countLeadingZeros(b) + countTrailingZeros(c) + reverseBits(a);
    data[23] = firstLeadingBit(a) + u32(firstLeadingBit(x)) + firstTrailingBit(b);
    data[24] = extractBits(a, b, c) + insertBits(0u, 5u, b, c) + u32(extractBits(x, 3u, 4u));
    data[25] = pack4xU8(vec4(a, b, c, 1u)) + u32(unpack4xI8(a).z) + dot4U8Packed(a, b);
    data[26] = u32(f * 1e9) + u32(i32(f * -1e9)) + u32(bool(a)) + u32(f32(a > b));
    data[27] = bitcast<u32>(select(1.0, -0.0, a > c) * max(f, 2.0) + saturate(f) + fract(f) + modf(f).whole);
    data[28] = u32(frexp(f + 100.0).exp) + pack2x16float(vec2(f, -f)) + bitcast<u32>(ldexp(f, y & 3));
    data[29] = bitcast<u32>(select(3.4028234e38, 7.038531e-26, a > b)) ^ bitcast<u32>(f % 3.0);
    let v = vec3(a, b, c) / vec3(b, c, a) + (vec3(a) >> vec3(b, 1u, c)) + u32(x);
    data[30] = v.x + v.y + select(v, v.zxy, (v > vec3(4u)) & (v != vec3(a))).z;
}
