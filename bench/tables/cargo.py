"""The benchmarks of the libraries, which are in Rust. They measure this checkout, and not a given command."""

from pathlib import Path

from .. import corpus
from ..home import ROOT
from ..optimisers import Planish
from ..page import Table, parse
from ..process import run


def bench(package: str, name: str, *inputs: Path) -> Table:
    """Each prints its own table, but Rust cannot group the digits of a number."""
    table = parse(run("cargo", "bench", "--locked", "--package", package, "--bench", name, "--", *inputs, cwd=ROOT))
    return [[f"{int(cell):,}" if cell.isdigit() else cell for cell in row] for row in table]


def interpreter(_planish: Planish, _every: int) -> Table:
    """Invocations a second on the reference interpreter."""
    return bench("planish-interp", "saxpy")


def specialize(_planish: Planish, _every: int) -> Table:
    """The time and size of a variant of an ubershader, beside spirv-opt's."""
    return bench("planish", "specialize")


def wgsl(_planish: Planish, every: int) -> Table:
    """The time and size of WGSL to WGSL, beside naga's."""
    return bench("planish-naga", "wgsl", *sorted(corpus.folder("vello").glob("*.wgsl"))[::every])
