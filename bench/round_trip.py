"""Writes each module as GLSL and HLSL, compiles that back with glslang and DXC, and compares it with its source.

    python3 -m bench.round_trip target/release/planish --dxc dxc FOLDER...

It is a fault if the text does not compile, if a scalar of a buffer moves, or if `planish verify` finds a difference.
The text is first edited to say for Vulkan what it says for its own API: which set a binding is in, and the like.
"""

import argparse
import re
import shlex
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .process import attempt, run
from .spirv import Module, Op, instructions

ROW_MAJOR, ARRAY_STRIDE, MATRIX_STRIDE, BINDING, SET, OFFSET = 4, 6, 7, 33, 34, 35
UNIFORM, PUSH_CONSTANT, STORAGE_BUFFER = 2, 9, 12
# By execution model: glslang's stage and DXC's profile.
STAGES = {0: ("vert", "vs_6_6"), 4: ("frag", "ps_6_6"), 5: ("comp", "cs_6_6")}
# DXC's names for SPIR-V's formats of images.
FORMATS = """unknown rgba32f rgba16f r32f rgba8 rgba8snorm rg32f rg16f r11g11b10f r16f rgba16 rgb10a2 rg16 rg8 r16 r8
    rgba16snorm rg16snorm rg8snorm r16snorm r8snorm rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i r16i r8i rgba32ui
    rgba16ui rgba8ui r32ui rgb10a2ui rg32ui rg16ui rg8ui r16ui r8ui r64ui r64i""".split()  # noqa: SIM905
FAULTS = ("uncompiled", "moved", "differs")

Place = tuple[int, int] | None  # a set and a binding, or the push constants


def scalars(module: Module, ty: int, start: int, member: dict[int, int], most: int) -> Iterator[int]:
    """The offset of each scalar, in the first `most` elements of each array."""
    op, *operands = module.types.get(ty, (0,))
    if op == Op.TypeStruct:
        for index, part in enumerate(operands):
            own = module.member_decorations[ty, index]
            yield from scalars(module, part, start + own.get(OFFSET, 0), own, most)
    elif op in (Op.TypeArray, Op.TypeRuntimeArray):
        stride = module.decorations[ty].get(ARRAY_STRIDE, 0)
        for index in range(min(most, module.constants.get(operands[-1], most))):
            yield from scalars(module, operands[0], start + index * stride, member, most)
    elif op == Op.TypeMatrix:
        _, scalar, rows = module.types[operands[0]]
        lines, length = (rows, operands[1]) if ROW_MAJOR in member else (operands[1], rows)
        for line in range(lines):
            yield from components(module, scalar, length, start + line * member[MATRIX_STRIDE])
    elif op == Op.TypeVector:
        yield from components(module, operands[0], operands[1], start)
    else:
        yield start


def components(module: Module, scalar: int, count: int, start: int) -> range:
    width = module.types[scalar][1] // 8
    return range(start, start + count * width, width)


def layouts(path: Path, most: int) -> dict[Place, set[int]]:
    module, found = Module(path), {}
    for variable, space, ty in module.variables:
        own = module.decorations[variable]
        if space in (UNIFORM, PUSH_CONSTANT, STORAGE_BUFFER):
            place = None if space == PUSH_CONSTANT else (own.get(SET, 0), own.get(BINDING, 0))
            found[place] = set(scalars(module, ty, 0, {}, most))
    return found


def samplers(path: Path) -> dict[Place, tuple[int, int]]:
    """The sampler that each image is used with."""
    decorations, code = Module(path).decorations, list(instructions(path.read_bytes()))
    loaded = {operands[1]: decorations[operands[2]] for op, operands in code if op == Op.Load}
    places = {value: (own.get(SET, 0), own.get(BINDING, 0)) for value, own in loaded.items()}
    return {places[operands[2]]: places[operands[3]] for op, operands in code if op == Op.SampledImage}


def glsl_for_vulkan(text: str, sampler_of: dict[Place, tuple[int, int]]) -> str:
    for found in re.finditer(r"uniform (\w?)sampler(\w+) (_group_(\d+)_binding_(\d+)_\w+);", text):
        kind, shape, name, group, binding = found.groups()
        if sampler := sampler_of.get((int(group), int(binding))):
            text = text.replace(
                found[0],
                f"uniform {kind}texture{shape.removesuffix('Shadow')} {name};\n"
                f"layout(binding={sampler[1]}, set={sampler[0]}) uniform sampler of{name};\n"
                f"#define {name} {kind}sampler{shape}({name}, of{name})",
            )
    text = re.sub(r"binding = \d+(\).*_group_(\d+)_binding_(\d+)_)", r"set = \2, binding = \3\1", text)
    text = re.sub(r"binding = \d+(\)[^;]*\{[^}]*\} _group_(\d+)_binding_(\d+)_)", r"set = \2, binding = \3\1", text)
    text = re.sub(r"uniform (\w+ _immediates_binding_\w+;)", r"layout(push_constant) uniform Push { \1 };", text)
    text = text.replace("uniform uint naga_vs_first_instance;", "const uint naga_vs_first_instance = 0u;")
    return text.replace("gl_VertexID", "gl_VertexIndex").replace("gl_InstanceID", "gl_InstanceIndex")


def storage_formats(path: Path) -> dict[Place, int]:
    module = Module(path)
    found: dict[Place, int] = {}
    for variable, _, ty in module.variables:
        own, (op, *operands) = module.decorations[variable], module.types.get(ty, (0,))
        if op == Op.TypeImage:
            found[own.get(SET, 0), own.get(BINDING, 0)] = operands[6]
    return found


def hlsl_for_vulkan(text: str, formats: dict[Place, int]) -> str:
    for image in re.finditer(r"^RWTexture.* : register\(u(\d+)(?:, space(\d+))?\)", text, re.MULTILINE):
        name = FORMATS[formats[int(image[2] or 0), int(image[1])]]
        text = text.replace(image[0], f'[[vk::image_format("{name}")]] {image[0]}')
    heap = r"static const (\w+ \w+) = naga\w*SamplerHeap\[nagaGroup(\d+)SamplerIndexArray\[(\d+)\]\];"
    text = re.sub(heap, r"\1 : register(s\3, space\2);", text)
    text = re.sub(r".*naga\w*(SamplerHeap|SamplerIndexArray).*register.*\n", "", text)
    for block in re.finditer(r"cbuffer \w+_block : register\(b0[^)]*\) \{ (uint4 (\w+_raw)\[\d+\];) \};", text):
        declaration = (
            f"struct Push {{ {block[1]} }}; [[vk::push_constant]] Push push;\n#define {block[2]} push.{block[2]}"
        )
        text = text.replace(block[0], declaration)
    if counts := re.search(r"ConstantBuffer<NagaConstants> _NagaConstants.*", text):
        built_in = "[[vk::ext_builtin_input(24)]] static const uint3 groups;"
        text = text.replace(counts[0], built_in + "\n#define _NagaConstants groups")
        text = text.replace("s.first_vertex", "s.x").replace("s.first_instance", "s.y").replace("s.other", "s.z")
    # Direct3D's word for an invariant position, which DXC takes for `NoContraction` alone.
    text = re.sub(r"precise (float4 [\w()]+[^;{]*: SV_Position)", r"[[vk::ext_decorate(18)]] \g<0>", text)
    varying = r"((?:\w+ )+\w+ : (?:LOC|SV_Target)(\d+))"
    return re.sub(rf"(?<=[(,\n])\s*{varying}(?=[;,)])", r" [[vk::location(\2)]] \1", text)


@dataclass
class Trip:
    planish: str
    dxc: list[str]
    language: str

    def compile(self, source: Path, text: Path, model: int, entry: str, result: Path) -> str:
        """Gives the compiler's complaint, if it has one."""
        stage, profile = STAGES[model]
        if self.language == "glsl":
            run(self.planish, "opt", "--inline-entry-points-exhaustive", "-O", source, "-o", result)
            text.write_text(glsl_for_vulkan(text.read_text(), samplers(result)))
            flags = ["-V", "--target-env", "vulkan1.1", "-S", stage, "-e", entry, "--source-entrypoint", "main"]
            done = attempt("glslangValidator", *flags, text, "-o", result)
        else:
            text.write_text(hlsl_for_vulkan(text.read_text(), storage_formats(source)))
            flags = ["-spirv", "-fspv-target-env=vulkan1.1", "-fvk-use-dx-layout", "-enable-16bit-types", "-HV", "2018"]
            named = re.findall(r"^\S.* (\w+)\(.*\).*\n\{", text.read_text(), re.MULTILINE)[-1]
            # The validator does not know that Direct3D packs a member into the end of an array.
            flags += ["-Vd", "-O0", "-T", profile, "-E", named, f"-fspv-entrypoint-name={entry}"]
            done = attempt(*self.dxc, text, result, *flags)
        errors = [line for line in (done.stdout + done.stderr).splitlines() if "error" in line.lower()]
        return (errors or ["it failed"])[0] if done.returncode else ""

    def judge(self, source: Path) -> tuple[str, str]:
        entry_points = Module(source).entry_points
        with tempfile.TemporaryDirectory() as folder:
            text, result = Path(folder, f"out.{self.language}"), Path(folder, "back.spv")
            written = attempt(self.planish, "opt", "-O", source, "-o", text)
            if written.returncode:
                return "refused", ""
            if len(entry_points) != 1:
                return "unjudged", "it has several entry points"
            if re.search(r"SamplerIndexArray\[\D", text.read_text()):
                return "unjudged", "it indexes the heap of samplers"
            if complaint := self.compile(source, text, *entry_points[0], result):
                return "uncompiled", complaint
            # A matrix may have become an array.
            before, after = layouts(source, 2), layouts(result, 4)
            for place in before.keys() & after.keys():
                is_read_by_the_byte = self.language == "hlsl" and (place is None or after[place] == {0, 4, 8, 12})
                if not before[place] <= after[place] and not is_read_by_the_byte:
                    return "moved", f"{place}: {sorted(before[place] - after[place])[:4]}"
            flags = ["--default-specs", "--defined-only", "--trials", "100"]
            verdict = attempt(self.planish, "verify", *flags, source, result)
            detail = (verdict.stdout + verdict.stderr).partition("\n")[0]
            if verdict.returncode == 1 and re.search(
                r"\.Store\(.*\b(half|u?int16_t)|Load<(half|u?int16_t)", text.read_text()
            ):
                return "unjudged", "for Vulkan, DXC makes a store of 16 bits a race on 32"
            return {0: "agrees", 1: "differs"}.get(verdict.returncode, "unjudged"), detail


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench.round_trip", description=__doc__)
    parser.add_argument("planish")
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--dxc", type=shlex.split, help="a command that takes IN OUT FLAG...; without it, only GLSL")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth module")
    options = parser.parse_args()
    sources = [source for folder in options.folders for source in sorted(folder.rglob("*.spv"))][:: options.every]
    has_failed = False
    for language in ["glsl", "hlsl"] if options.dxc else ["glsl"]:
        counts: Counter[str] = Counter()
        with ThreadPoolExecutor(2) as pool:
            verdicts = pool.map(Trip(options.planish, options.dxc, language).judge, sources)
            for source, (verdict, detail) in zip(sources, verdicts, strict=True):
                counts[verdict] += 1
                if verdict in (*FAULTS, "unjudged"):
                    print(f"{language} {source.parent.name}/{source.name}: {verdict}: {detail[:200]}", flush=True)
        print(f"{language}:", ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items())))
        has_failed |= any(counts[fault] for fault in FAULTS) or not counts["agrees"]
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
