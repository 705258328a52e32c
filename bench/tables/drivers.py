"""What an application gains: the time that a driver takes to compile a material."""

from pathlib import Path

from .. import corpus
from ..driver import AMD, LAVAPIPE, Driver
from ..home import Failure
from ..interface import Interface, interface
from ..optimisers import Planish, spirv_opt_output
from ..page import Table, figure
from ..process import repeat


def drivers(planish: Planish, every: int) -> Table:
    """CPU time of two Vulkan drivers' compilers on the materials, before and after."""
    materials = [m for m in sorted(corpus.folder("materialx").glob("*.spv")) if ".debug" not in m.suffixes][::every]
    table = [["driver", "material", "unoptimised, ms", "after spirv-opt", "after Planish", "over unoptimised"]]
    for driver in (AMD, LAVAPIPE):
        name = f"{driver.name}, {driver.version().partition(' (')[0]}"
        for material in materials:
            forms = [material, spirv_opt_output(material, "-O"), planish.output(material, "-O")]
            times = [seconds(driver, form, interface(material)) for form in forms]
            table.append([name, material.stem, *(figure(t * 1e3) for t in times), f"{times[2] / times[0]:.2f}"])
    return table


def seconds(driver: Driver, module: Path, needs: Interface) -> float:
    def once() -> float:
        if found := driver.compile(module, needs):
            return found["seconds"]
        raise Failure(f"{driver.name} cannot compile {module}")

    return min(repeat(once))
