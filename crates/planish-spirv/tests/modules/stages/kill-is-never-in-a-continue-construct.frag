// The loop's step calls a function that discards, and is inlined.
// keeps: OpKill
// drops: OpFunctionCall
#version 460
layout(location = 0) in float limit;
layout(location = 0) out float result;

float advance(float x) {
    if (x > 9.0) discard;
    return x + 1.5;
}

void main() {
    float sum = 0.0;
    for (float x = 0.0; x < limit; x = advance(x)) {
        if (sum > x) continue;
        sum += sin(x);
        if (sum > 4.0) continue;
        result = sum;
    }
}
