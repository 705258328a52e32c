// Raises each number to a power that is chosen when the program starts.
override exponent: u32;
@group(0) @binding(0) var<storage, read_write> numbers: array<u32>;

fn power(base: u32) -> u32 {
    var product = 1u;
    for (var i = 0u; i < exponent; i++) {
        product *= base;
    }
    return product;
}

@compute @workgroup_size(8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    numbers[id.x] = power(numbers[id.x]);
}
