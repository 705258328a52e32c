version 1.6
generator 0x8000b
Capability Shader
Capability Int64
Extension "SPV_KHR_non_semantic_info"
MemoryModel PhysicalStorageBuffer64 GLSL450
EntryPoint GLCompute @main "main" @buffer
ExecutionMode @main LocalSize 8 1 1
Source GLSL 450 @0 "one\n\"two\" é \xff"

@0 = String "a.comp"
@1 = ExtInstImport "NonSemantic.Shader.DebugInfo.100"
@2: void = DebugSource @0
@WIDTH: u32 = Constant 2u32
@count: u32 = SpecConstant 4u32 [SpecId 3]
@3: u32 = SpecConstantOp IAdd @count 1u32
@4 = TypeRuntimeArray vec2<f32> [ArrayStride 8]
@Data = TypeStruct u32 @4
    [Block]
    [member 0 Offset 0]
    [member 1 Offset 8]
    [member 1 NonWritable]
    [MemberName 0 "size"]
@buffer: ptr<StorageBuffer, @Data> = Variable StorageBuffer [DescriptorSet 0] [Binding 1] [Line @0 3 1]
@Node = TypeStruct f64 @5
@5 = TypePointer PhysicalStorageBuffer @Node
@6 = TypeArray i8 2u32
@7 = TypeArray i8 2u32
@8 = TypeFloat 16 BFloat16KHR
@9: @8 = Constant 16256
@10 = TypeImage f32 2D 0 0 0 1 Unknown
@11: ptr<UniformConstant, @10> = Variable UniformConstant [Name ""]

fn @main() {
    %total: ptr<Function, u32> = Variable Function [named]
    DebugDeclare @2 %total @2
    DebugValue @2 undef<u32> @2 1u32 [DebugScope @2]
    %total.2: ptr<Function, array<@6, @3>> = Variable Function [named]
    %0: ptr<Function, struct<@7, mat2<vec3<f16>>>> = Variable Function
    %1: ptr<StorageBuffer, u32> = AccessChain @buffer 0i32 [NonUniform]
    %2: u32 = Load %1 Volatile|Aligned 4 [Line @0 7 2] [DebugScope @2]
    %3: u32 [RelaxedPrecision], %4: bool = Loop ^1 (%i: u32 [named] = 0u32, %5: f32 = -1.5f32) Unroll|PeelCount 2 {
        %6: bool = ULessThan %i %2
        If %6 DontFlatten {
            Exit
        } else [Line @0 9 1] {
            Exit ^1 (%i, true)
        } [Line @0 10 1]
        %7: u32 = IAdd %i 0xffffffff_u32
        Next (%7, 0x7fc00000_f32)
    }
    %8: i64 = FunctionCall @choose -9000000000i64 %total
    FunctionCall @imported undef<vec2<u8>> null<@5> vec2<f16>(0.5f16, -0.0f16) @9
    %9: u32 = Foreign 0 like(UDiv) hazards(traps) %3 2u32
    Foreign 1 hazards(ordered|convergent) reads(workgroup|buffer) writes(buffer)
    %10: i32 = Cast 120 %9
    Store %total %3
    Return
}

fn @choose(%0: i64, %1: ptr<Function, u32>) -> i64 DontInline [Name "choose(i641;"] [summary hazards(traps|hangs) reads(function) params(none, read|escaped)] {
    %2: i64 = Block ^1 {
        %3: i64 = Switch %0 {
            Case -1 5000000000 {
                Fallthrough (7i64)
            }
            Case default 2 (%4: i64 = %0) {
                Exit (%4)
            }
            Case 3 {
                Exit ^1 (%0)
            }
        }
        ReturnValue %3
    }
    ReturnValue %2
}

fn @imported(%0: vec2<u8>, %1: @5, %2: vec2<f16>, %3: @8) [LinkageAttributes "imported" Import]
