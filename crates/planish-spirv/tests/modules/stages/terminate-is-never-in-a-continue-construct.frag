// The loop's step calls a function that calls one that ends the invocation, and both are inlined.
// keeps: OpTerminateInvocation
// drops: OpFunctionCall
#version 460
#extension GL_EXT_terminate_invocation : require
layout(location = 0) in float limit;
layout(location = 0) out float result;

void check(float x) {
    if (x > 9.0) terminateInvocation;
}

float advance(float x) {
    check(x);
    return x + 1.5;
}

void main() {
    for (float x = 0.0; x < limit; x = advance(x)) {
        if (sin(x) > 0.5) continue;
        result = x;
        if (cos(x) > 0.5) continue;
        result = -x;
    }
}
