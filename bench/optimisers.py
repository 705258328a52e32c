"""The two optimisers: their outputs, and their times on a batch."""

import ctypes
import tempfile
import time
from functools import cache
from pathlib import Path

from .home import TOOLS, Failure, cached, digest
from .process import Cost, cost, run, scratch
from .spirv import complaint

GOALS = ("-O", "-Os")


class Planish:
    def __init__(self, command: Path) -> None:
        self.command = command
        self.outputs = tempfile.TemporaryDirectory()

    def output(self, module: Path, goal: str) -> Path:
        """The optimised module, which is checked to be valid."""
        path = Path(self.outputs.name, f"{module.parent.name}{goal}-{module.name}")
        if not path.exists():
            run(self.command, "opt", goal, module, "-o", path)
            if path.suffix == ".spv" and (said := complaint(path)):
                raise Failure(f"planish opt {goal} made an invalid module of {module}: {said}")
        return path

    def batch(self, modules: list[Path], goal: str, jobs: int = 1) -> Cost:
        """One process for all the modules, with its start-up and file access."""
        with scratch() as out:
            return cost(self.command, "opt", goal, "-j", str(jobs), "--out-dir", out, *modules)


def spirv_opt_output(module: Path, goal: str) -> Path:
    name = f"spirv-opt/{digest(module.read_bytes(), goal)}.spv"
    return cached(name, lambda out: run("spirv-opt", "--skip-validation", goal, module, "-o", out))


@cache
def spirv_tools() -> ctypes.CDLL:
    library = ctypes.CDLL(str(TOOLS / "lib/libSPIRV-Tools-opt.so"))
    library.spvOptimizerCreate.restype = library.spvOptimizerOptionsCreate.restype = ctypes.c_void_p
    library.spvOptimizerRegisterPassFromFlag.restype = ctypes.c_bool
    return library


def spirv_opt_seconds(module: Path, goal: str) -> float:
    """The CPU time of spirv-opt as a library, with no validation, files or start-up."""
    universal_1_6 = 24  # of spv_target_env
    library, data, output = spirv_tools(), module.read_bytes(), ctypes.c_void_p()
    optimiser = ctypes.c_void_p(library.spvOptimizerCreate(universal_1_6))
    options = ctypes.c_void_p(library.spvOptimizerOptionsCreate())
    library.spvOptimizerOptionsSetRunValidator(options, False)
    registered = library.spvOptimizerRegisterPassFromFlag(optimiser, goal.encode())
    start = time.process_time()
    status = library.spvOptimizerRun(optimiser, data, ctypes.c_size_t(len(data) // 4), ctypes.byref(output), options)
    seconds = time.process_time() - start
    library.spvBinaryDestroy(output)
    library.spvOptimizerOptionsDestroy(options)
    library.spvOptimizerDestroy(optimiser)
    if status or not registered:
        raise Failure(f"spirv-opt {goal} failed on {module}")
    return seconds
