"""The tables, by name. Each is a function of the command to measure and of a stride through its inputs, whose
docstring is its line of `--help`."""

from collections.abc import Callable

from ..optimisers import Planish
from ..page import Table
from . import cargo, command, drivers, growth, race, size, verify

TABLES: dict[str, Callable[[Planish, int], Table]] = {
    "size": size.spirv,
    "amd": size.amd,
    "verify": verify.verify,
    "race": race.race,
    "debug": command.debug,
    "commands": command.commands,
    "start-up": command.start_up,
    "jobs": command.jobs,
    "growth": growth.growth,
    "drivers": drivers.drivers,
    "interpreter": cargo.interpreter,
    "specialize": cargo.specialize,
    "wgsl": cargo.wgsl,
}

SETS = {
    "timing": ["race", "debug", "commands", "start-up", "jobs", "growth"],
    "all": list(TABLES),
}
