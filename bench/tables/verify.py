"""`planish verify` on every output."""

import re
import statistics
from pathlib import Path

from .. import corpus
from ..home import Failure
from ..optimisers import GOALS, Planish
from ..page import Table, figure
from ..process import attempt, children_cpu, in_parallel

AGREE, CANNOT_JUDGE = 0, 2


def verify(planish: Planish, every: int) -> Table:
    """Whether each output does the same as its input, on the reference interpreter."""

    def coverage(pair: tuple[Path, Path]) -> int | None:
        """The percentage of the output's instructions that ran, if the two agree."""
        done = attempt(planish.command, "verify", *pair)
        if done.returncode == CANNOT_JUDGE and not done.stderr:
            return None
        if done.returncode == AGREE and (share := re.search(r"(\d+)% of the second's", done.stdout)):
            return int(share[1])
        raise Failure(f"{pair[0]} and {pair[1].name}: {done.stdout}{done.stderr}")

    groups = corpus.groups(every)
    groups["vello, as WGSL"] = [module.with_suffix(".wgsl") for module in groups["vello"]]
    table = [["group", "outputs", "agree", "not judged", "code run, mean", "least", "CPU time for each, s"]]
    for name, modules in groups.items():
        pairs = [(module, planish.output(module, goal)) for module in modules for goal in GOALS]
        start = children_cpu()
        shares = [share for share in in_parallel(coverage, pairs) if share is not None]
        seconds = (children_cpu() - start) / len(pairs)
        counts = [len(pairs), len(shares), len(pairs) - len(shares)]
        ran = [f"{summary:.0f}%" for summary in (statistics.mean(shares), min(shares))] if shares else ["", ""]
        table.append([name, *map(str, counts), *ran, figure(seconds)])
    return table
