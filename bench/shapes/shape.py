"""A shape, and how it becomes a module."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..home import cached, digest
from ..process import run

GLSLANG = ("glslang", "-V", "--target-env", "vulkan1.2", "--stdin", "-S", "comp")


@dataclass
class Shape:
    write: Callable[[int], Iterable[str]]  # the lines of a source whose size is proportional to N
    n: int  # that gives 100 to 200 KB of SPIR-V
    header: str = ""
    compiler: tuple[str, ...] = GLSLANG  # reads standard input, and takes -o

    @property
    def name(self) -> str:
        return self.write.__name__

    def module(self, factor: int) -> Path:
        source = "\n".join([self.header, *self.write(self.n * factor)])
        name = f"shapes/{self.name}-x{factor}-{digest(source, *self.compiler)}.spv"
        return cached(name, lambda out: run(*self.compiler, "-o", out, input=source))
