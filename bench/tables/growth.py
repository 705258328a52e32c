"""How time and memory grow from N to 10 N, on each generated shape."""

from pathlib import Path

from ..optimisers import GOALS, Planish
from ..page import Table, figure
from ..process import Word, cost, peak_mib, repeat, scratch
from ..shapes import SHAPES


def growth(planish: Planish, every: int) -> Table:
    """CPU time and memory on generated shaders, and on ones ten times as large."""
    table = [["shape", "large, MB", *(name for goal in GOALS for name in (f"`{goal}` ms", "growth", "MiB"))]]
    with scratch() as work:
        for shape in SHAPES[::every]:
            small, large = shape.module(1), shape.module(10)
            row = [shape.name, f"{large.stat().st_size / 1e6:.1f}"]
            for goal in GOALS:
                command: list[Word] = [planish.command, "opt", goal, "-o", Path(work, "out.spv")]
                before, after = (seconds(*command, module) for module in (small, large))
                row += [figure(after * 1e3), f"{after / before:.1f}", f"{peak_mib(*command, large):.0f}"]
            table.append(row)
    return table


def seconds(*command: Word) -> float:
    return min(repeat(lambda: cost(*command).cpu))
