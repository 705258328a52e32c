"""What the command's time depends on, besides the code in a module: what it is asked, start-up and threads."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from .. import corpus
from ..home import ROOT
from ..optimisers import Planish
from ..page import Table, figure
from ..process import Cost, Word, cost, scratch

TINY = ROOT / "crates/planish/examples/scale.spv"
COPIES = 40  # of one module in a batch, so that start-up does not count
COMMANDS = ("opt --passes=", "opt -O", "opt -O --emit=wgsl", "opt -O --emit=hlsl", "print", "explain", "verify")


def medians(runs: int, *contenders: Callable[[], Cost]) -> list[Cost]:
    """They take turns, so that a busy moment falls on all alike."""
    rounds = [[contender() for contender in contenders] for _ in range(runs)]
    return [Cost(median(c.cpu for c in costs), median(c.wall for c in costs)) for costs in zip(*rounds, strict=True)]


def debug(planish: Planish, _every: int) -> Table:
    """CPU time on a material with debug information, and without."""
    modules = [corpus.folder("materialx") / f"UsdPreviewSurface{kind}.spv" for kind in ("", ".debug")]
    with scratch() as work:
        batches = [[Path(shutil.copy(m, f"{work}/{copy}{m.name}")) for copy in range(COPIES)] for m in modules]
        costs = medians(9, *(partial(planish.batch, batch, "-O") for batch in batches))
    table = [["built", "bytes", "ms", "times the first"]]
    for name, module, taken in zip(("plain", "with `-gV`"), modules, costs, strict=True):
        table.append(
            [name, f"{module.stat().st_size:,}", *map(figure, (taken.cpu / COPIES * 1e3, taken.cpu / costs[0].cpu))]
        )
    return table


def commands(planish: Planish, _every: int) -> Table:
    """CPU time of each thing that the command does to a module, on a tiny one and on a large one."""
    modules = [TINY, corpus.folder("vello") / "fine.spv"]
    table = [["command", *(f"{module.stat().st_size:,} bytes, ms" for module in modules)]]
    with scratch() as work:

        def last_arguments(command: str, module: Path) -> list[Word]:
            if command == "verify":
                return [module, planish.output(module, "-O")]
            return [module] if command == "print" else [module, "-o", Path(work, "out")]

        for command in COMMANDS:
            runs = (partial(cost, planish.command, *command.split(), *last_arguments(command, m)) for m in modules)
            costs = medians(9, *runs)
            table.append([f"`{command}`", *(figure(taken.cpu * 1e3) for taken in costs)])
    return table


def start_up(planish: Planish, _every: int) -> Table:
    """The time of one process that optimises a tiny shader."""
    with scratch() as work:
        commands = {"`planish opt`": [str(planish.command), "opt"], "`spirv-opt`": ["spirv-opt"]}
        costs = medians(201, *(partial(cost, *c, "-O", TINY, "-o", Path(work, "out.spv")) for c in commands.values()))
    rows = ([name, figure(c.cpu * 1e3), figure(c.wall * 1e3)] for name, c in zip(commands, costs, strict=True))
    return [["command", "CPU time, ms", "elapsed, ms"], *rows]


def jobs(planish: Planish, every: int) -> Table:
    """Elapsed time on the whole corpus, with one thread and with two."""
    modules = [module for group in corpus.groups(every).values() for module in group]
    costs = medians(21, *(partial(planish.batch, modules, "-O", count) for count in (1, 2)))
    table = [["threads", "elapsed, ms", "CPU time, ms", "speed-up"]]
    for count, taken in enumerate(costs, 1):
        table.append([f"`-j {count}`", *map(figure, (taken.wall * 1e3, taken.cpu * 1e3, costs[0].wall / taken.wall))])
    return table
