"""Where the benchmarks keep their tools, and what they need to make only once."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = Path(os.environ.get("PLANISH_BENCH_HOME", ROOT / "target" / "bench"))
TOOLS = HOME / "tools"


class Failure(Exception):
    """A measurement cannot be made, or would be wrong."""


def digest(*parts: str | bytes) -> str:
    """A file name that changes with any of the parts."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """The file or folder of this name. If it is missing, `make` writes it; an interrupted `make` leaves nothing."""
    path = HOME / "cache" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=HOME) as work:
            make(Path(work, path.name))
            Path(work, path.name).rename(path)
    return path
