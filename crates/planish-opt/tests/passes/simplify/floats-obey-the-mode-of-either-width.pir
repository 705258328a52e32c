// These take 32 bits, and round to 16.
passes: simplify

Capability Float16
EntryPoint GLCompute @main "main"
ExecutionMode @main RoundingModeRTZ 16

fn @main() -> vec2<f32> {
    %half: f16 = FConvert 0.3f32
    %a: f32 = FConvert %half
    %b: f32 = QuantizeToF16 0.3f32
    %r: vec2<f32> = CompositeConstruct %a %b
    ReturnValue %r
}
---
unchanged
