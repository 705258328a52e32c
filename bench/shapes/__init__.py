"""Generated modules of any size, each of a shape that tempts some pass to take quadratic time."""

from . import code, declarations
from .shape import Shape

SHAPES: list[Shape] = [*code.SHAPES, *declarations.SHAPES]
