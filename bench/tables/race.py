"""Throughput on one core: spirv-opt as a library, against one batch process of Planish."""

import statistics
from pathlib import Path

from .. import corpus
from ..optimisers import GOALS, Planish, spirv_opt_seconds
from ..page import Table, figure
from ..process import repeat


def race(planish: Planish, every: int) -> Table:
    """CPU time on the corpus, beside spirv-opt's."""
    # The library pays for no start-up, so one is taken off each batch.
    smallest = min((m for modules in corpus.groups().values() for m in modules), key=lambda m: m.stat().st_size)
    start_up = min(repeat(lambda: planish.batch([smallest], "-O").cpu))

    def cells(modules: list[Path], goal: str) -> list[str]:
        theirs = statistics.median(repeat(lambda: sum(spirv_opt_seconds(module, goal) for module in modules)))
        ours = statistics.median(repeat(lambda: planish.batch(modules, goal).cpu)) - start_up
        return [figure(theirs * 1e3), figure(ours * 1e3), figure(theirs / ours)]

    table = [["group", *(name for goal in GOALS for name in ("spirv-opt, ms", "Planish, ms", f"`{goal}` speed-up"))]]
    for name, modules in corpus.groups(every).items():
        table.append([name, *(cell for goal in GOALS for cell in cells(modules, goal))])
    return table
