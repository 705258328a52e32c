"""Shapes that grow outside the code as well as in it: by entry points, types, constants, resources and annotations.

Most are in SPIR-V assembly, since GLSL cannot say them or glslang is itself quadratic on them.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from . import code
from .shape import GLSLANG, Shape

Lines = Iterator[str]

SPIRV_AS = ("spirv-as", "--target-env", "vulkan1.2", "-")
TYPES = """%void = OpTypeVoid
%procedure = OpTypeFunction %void
%u = OpTypeInt 32 0
%unary = OpTypeFunction %u %u
%Words = OpTypeRuntimeArray %u
%Buffer = OpTypeStruct %Words
%to_buffer = OpTypePointer StorageBuffer %Buffer
%to_word = OpTypePointer StorageBuffer %u
%to_local = OpTypePointer Function %u
%to_private = OpTypePointer Private %u
%c0 = OpConstant %u 0
%c1 = OpConstant %u 1
%data = OpVariable %to_buffer StorageBuffer"""


def module(
    steps: list[str],
    *,
    interface: Iterable[str] = (),
    header: Iterable[str] = (),
    declarations: Iterable[str] = (),
    variables: Iterable[str] = (),
) -> Lines:
    """A compute shader that loads %x0, takes steps that each make %x{k + 1} of %x{k}, and stores the last."""
    yield "OpCapability Shader\nOpMemoryModel Logical GLSL450"
    yield f'OpEntryPoint GLCompute %main "main" %data {" ".join(interface)}'
    entry_points: list[str] = []
    rest = ["OpExecutionMode %main LocalSize 1 1 1"]
    for line in header:
        (entry_points if line.startswith("OpEntryPoint") else rest).append(line)
    yield from entry_points + rest
    yield "OpDecorate %Words ArrayStride 4\nOpMemberDecorate %Buffer 0 Offset 0\nOpDecorate %Buffer Block"
    yield "OpDecorate %data DescriptorSet 1\nOpDecorate %data Binding 0"
    yield from chain([TYPES], declarations, ["%main = OpFunction %void None %procedure\n%entry = OpLabel"], variables)
    yield "%first = OpAccessChain %to_word %data %c0 %c0\n%x0 = OpLoad %u %first"
    yield from steps
    yield f"OpStore %first %x{len(steps)}\nOpReturn\nOpFunctionEnd"


def each(n: int, line: Callable[[int], str]) -> list[str]:
    return [line(k) for k in range(n)]


def constants(n: int) -> list[str]:
    """The rest of %c0 to %c{n + 1}."""
    return each(n, lambda k: f"%c{k + 2} = OpConstant %u {k + 2}")


def mix(k: int, other: str) -> str:
    return f"%square{k} = OpIMul %u %x{k} %x{k}\n%x{k + 1} = OpIAdd %u %square{k} {other}"


def mix_from(k: int, pointer: str) -> str:
    """A step that loads through %p{k}, which is an access chain with these operands."""
    return f"%p{k} = OpAccessChain {pointer}\n%y{k} = OpLoad %u %p{k}\n{mix(k, f'%y{k}')}"


def update(k: int, pointer: str) -> str:
    return f"{mix_from(k, pointer)}\nOpStore %p{k} %x{k + 1}"


def bind(k: int) -> str:
    return f"OpDecorate %b{k} DescriptorSet 0\nOpDecorate %b{k} Binding {k}"


def entry_points(n: int) -> Lines:
    """N entry points, each with a buffer of its own."""

    def function(k: int) -> str:
        return f"""%e{k} = OpFunction %void None %procedure\n%label{k} = OpLabel
            %p{k} = OpAccessChain %to_word %b{k} %c0 %c1\n%y{k} = OpLoad %u %p{k}
            %z{k} = OpIMul %u %y{k} %y{k}\nOpStore %p{k} %z{k}\nOpReturn\nOpFunctionEnd"""

    header = each(n, lambda k: f'OpEntryPoint GLCompute %e{k} "e{k}" %b{k}')
    header += each(n, lambda k: f"OpExecutionMode %e{k} LocalSize 1 1 1") + each(n, bind)
    buffers = each(n, lambda k: f"%b{k} = OpVariable %to_buffer StorageBuffer")
    return module([], header=header, declarations=buffers + each(n, function))


def types(n: int) -> Lines:
    """N local variables, each of a struct type of its own that holds an array."""

    def declare(k: int) -> str:
        return f"%A{k} = OpTypeArray %u %c{k + 2}\n%S{k} = OpTypeStruct %u %A{k}\n%P{k} = OpTypePointer Function %S{k}"

    def step(k: int) -> str:
        store = f"%q{k} = OpAccessChain %to_local %v{k} %c1 %x{k}\nOpStore %q{k} %x{k}"
        return f"{store}\n{mix_from(k, f'%to_local %v{k} %c1 %c1')}"

    variables = each(n, lambda k: f"%v{k} = OpVariable %P{k} Function")
    return module(each(n, step), declarations=constants(n) + each(n, declare), variables=variables)


def table(n: int) -> Lines:
    """A constant array of N elements, read at constant and at run-time indices."""
    elements = " ".join(each(n, lambda k: f"%c{k}"))
    array = f"%A = OpTypeArray %u %c{n}\n%P = OpTypePointer Function %A\n%table = OpConstantComposite %A {elements}"
    steps = each(n // 10, lambda k: mix_from(k, f"%to_local %v %{'cx'[k % 2]}{k}"))
    return module(steps, declarations=[*constants(n), array], variables=["%v = OpVariable %P Function %table"])


def buffers(n: int) -> Lines:
    """N buffers, each read and then written."""
    return module(
        each(n, lambda k: update(k, f"%to_word %b{k} %c0 %c1")),
        interface=each(n, lambda k: f"%b{k}"),
        header=each(n, bind),
        declarations=each(n, lambda k: f"%b{k} = OpVariable %to_buffer StorageBuffer"),
    )


def wide(n: int) -> Lines:
    """A read-only block of N members, and N buffers of that type."""
    members = each(n, lambda k: f"OpMemberDecorate %W {k} Offset {4 * k}\nOpMemberDecorate %W {k} NonWritable")
    block = f"%W = OpTypeStruct {'%u ' * n}\n%P = OpTypePointer StorageBuffer %W"
    return module(
        each(n, lambda k: mix_from(k, f"%to_word %b{k} %c{k}")),
        interface=each(n, lambda k: f"%b{k}"),
        header=["OpDecorate %W Block", *members, *each(n, bind)],
        declarations=[*constants(n), block, *each(n, lambda k: f"%b{k} = OpVariable %P StorageBuffer")],
    )


def privates(n: int) -> Lines:
    """N private variables, and N functions that are not inlined, each of which reads one and writes another."""

    def function(k: int) -> str:
        return f"""%f{k} = OpFunction %u DontInline %unary\n%a{k} = OpFunctionParameter %u\n%label{k} = OpLabel
            %y{k} = OpLoad %u %v{k // 2}\nOpStore %v{k} %a{k}\nOpReturnValue %y{k}\nOpFunctionEnd"""

    return module(
        each(n, lambda k: f"OpStore %v{k} %x{k}\n%x{k + 1} = OpFunctionCall %u %f{k} %x{k}"),
        interface=each(n, lambda k: f"%v{k}"),
        declarations=each(n, lambda k: f"%v{k} = OpVariable %to_private Private") + each(n, function),
    )


def decorations(n: int) -> Lines:
    """N values with names, and with decorations that all differ."""
    header = each(n, lambda k: f'OpName %x{k} "value_{k}"')
    header += each(n, lambda k: f'OpDecorateString %square{k} UserSemantic "semantic_{k}"')
    return module(each(n, lambda k: mix(k, "%c1")), header=header)


def debug_calls(n: int) -> Lines:
    """A call chain N deep, with glslang's debug information."""
    return code.chain(n)


def debug_nested(n: int) -> Lines:
    """N nested ifs and loops, with glslang's debug information."""
    return code.nested(n)


SHAPES = [
    Shape(entry_points, 600, compiler=SPIRV_AS),
    Shape(types, 700, compiler=SPIRV_AS),
    Shape(table, 6000, compiler=SPIRV_AS),
    Shape(buffers, 1000, compiler=SPIRV_AS),
    Shape(wide, 800, compiler=SPIRV_AS),
    Shape(privates, 1000, compiler=SPIRV_AS),
    Shape(decorations, 1500, compiler=SPIRV_AS),
    Shape(debug_calls, 180, code.HEADER, (*GLSLANG, "-gV")),
    Shape(debug_nested, 220, code.HEADER, (*GLSLANG, "-gV")),
]
