"""The size of Planish's output over that of spirv-opt's, as SPIR-V and as machine code."""

import json
import statistics
from collections.abc import Callable
from pathlib import Path

from .. import corpus
from ..driver import AMD
from ..home import Failure, cached, digest
from ..interface import Unsupported, interface
from ..optimisers import GOALS, Planish, spirv_opt_output
from ..page import Table
from ..process import in_parallel
from ..spirv import Module

# The sizes of an optimised module, given its original. None if they cannot be taken.
Sizes = Callable[[Path, Path], list[float] | None]


def spirv(planish: Planish, every: int) -> Table:
    """Instructions and bytes of SPIR-V, over spirv-opt's. Each output is validated."""
    return compare(planish, every, ["instructions", "bytes"], lambda _, m: [Module(m).code_size, m.stat().st_size])


def amd(planish: Planish, every: int) -> Table:
    """Instructions and occupancy of AMD machine code, over spirv-opt's."""
    version = AMD.version()

    def sizes(original: Path, module: Path) -> list[float] | None:
        try:
            needs = interface(original)
        except Unsupported:
            return None
        name = f"amd/{digest(version, repr(needs), module.read_bytes())}.json"
        found = json.loads(cached(name, lambda out: out.write_text(json.dumps(AMD.compile(module, needs)))).read_text())
        return [found["Instructions"], found["Subgroups per SIMD"]] if found else None

    return compare(planish, every, ["instructions", "waves"], sizes)


def compare(planish: Planish, every: int, names: list[str], sizes: Sizes) -> Table:
    """The geometric mean of each ratio, for each group and goal."""

    def ratios(module: Path) -> list[float] | None:
        found = []
        for goal in GOALS:
            if not (theirs := sizes(module, spirv_opt_output(module, goal))):
                return None
            if not (ours := sizes(module, planish.output(module, goal))):
                if sizes(module, module):
                    raise Failure(f"the driver compiles {module}, but not what planish opt {goal} makes of it")
                return None
            found += [a / b for a, b in zip(ours, theirs, strict=True)]
        return found

    groups = {name: list(filter(None, in_parallel(ratios, modules))) for name, modules in corpus.groups(every).items()}
    groups["all"] = [row for rows in groups.values() for row in rows]
    table = [["group", "modules", *(f"`{goal}` {name}" for goal in GOALS for name in names)]]
    for name, rows in groups.items():
        if means := [f"{statistics.geometric_mean(column):.3f}" for column in zip(*rows, strict=True)]:
            table.append([name, str(len(rows)), *means])
    return table
