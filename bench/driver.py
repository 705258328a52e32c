"""Hands a shader to a Vulkan driver's compiler, through `probe.c`."""

import os
from dataclasses import dataclass
from pathlib import Path

from .home import TOOLS, cached, digest
from .interface import Interface
from .process import attempt, run

PROBE = Path(__file__).with_name("probe.c")
FORMATS = {"uvec4": 107, "ivec4": 108, "vec4": 109}  # VK_FORMAT_R32G32B32A32_*


@dataclass
class Driver:
    name: str
    mode: str  # of the probe
    environment: dict[str, str]

    def version(self) -> str:
        """Fails if the driver is not installed."""
        return run(probe(), "version", env=self.variables()).strip()

    def compile(self, module: Path, interface: Interface) -> dict[str, float] | None:
        """`seconds` of CPU time, and any statistics of the machine code. None if the driver fails on the module."""
        plan = [f"descriptor {s} {b} {kind} {count}" for (s, b), (kind, count) in interface.descriptors.items()]
        plan += [f"target {location} {FORMATS[vector]}" for location, vector in interface.outputs.items()]
        vertex = [vertex_shader(interface)] if interface.is_fragment else []
        done = attempt(
            probe(), self.mode, module, interface.entry_point, *vertex, input="\n".join(plan), env=self.variables()
        )
        lines = (line.split("=") for line in done.stdout.splitlines())
        return None if done.returncode else {name: float(value) for name, value in lines}

    def variables(self) -> dict[str, str]:
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("VK_")}
        return inherited | {"MESA_SHADER_CACHE_DISABLE": "true"} | self.environment


# Mesa compiles for the RDNA2 chip that it is told of, with no GPU.
AMD = Driver(
    "AMD",
    "compile",
    {"VK_ICD_FILENAMES": "/usr/share/vulkan/icd.d/radeon_icd.x86_64.json", "RADV_FORCE_FAMILY": "navi21"},
)
# Lavapipe makes machine code only when a pipeline is first used.
LAVAPIPE = Driver("lavapipe", "draw", {"VK_ICD_FILENAMES": f"{TOOLS}/share/vulkan/icd.d/lvp_icd.x86_64.json"})


def probe() -> Path:
    return cached(f"probe/{digest(PROBE.read_bytes())}", lambda out: run("cc", "-Wall", PROBE, "-o", out, "-lvulkan"))


def vertex_shader(interface: Interface) -> Path:
    """It gives each input a value that varies, so the driver cannot fold it, and covers no pixel."""
    inputs = interface.inputs.items()
    source = "\n".join(
        [
            "#version 450",
            *(f"layout(location = {at}) out {vector} v{at};" for at, vector in inputs),
            "void main() {",
            *(
                f"v{at} = {vector}(sin(vec4(1, 2, 3, 4) * (gl_VertexIndex * 7 + {at + 1})) * 9);"
                for at, vector in inputs
            ),
            "gl_Position = vec4(gl_VertexIndex + 2, 2, 0, 1);",
            "}",
        ]
    )
    glslang = ["glslang", "-V", "--stdin", "-S", "vert", "-o"]
    return cached(f"vertex/{digest(source)}.spv", lambda out: run(*glslang, out, input=source))
