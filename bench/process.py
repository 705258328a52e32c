"""Running programs, and timing them."""

import os
import resource
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from .home import Failure

Word = str | Path
T = TypeVar("T")
U = TypeVar("U")


def attempt(*command: Word, **options: Any) -> subprocess.CompletedProcess[str]:
    """Runs a command that may fail."""
    try:
        return subprocess.run(command, check=False, capture_output=True, text=True, errors="replace", **options)
    except OSError as error:
        raise Failure(f"cannot start {command[0]}: {error.strerror}") from error


def run(*command: Word, **options: Any) -> str:
    """Runs a command that must succeed, and gives its output."""
    done = attempt(*command, **options)
    if done.returncode:
        raise Failure(f"{shlex.join(map(str, command))[:400]} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


@dataclass
class Cost:
    """In seconds. `cpu` is user and system time together."""

    cpu: float
    wall: float


def cost(*command: Word) -> Cost:
    """What one run of a command takes. It must succeed, and no other child may end meanwhile."""
    before, start = children_cpu(), time.perf_counter()
    run(*command)
    return Cost(children_cpu() - before, time.perf_counter() - start)


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def repeat(seconds: Callable[[], float]) -> list[float]:
    """Five measurements, or fewer once they come to four seconds: what is that slow has little noise."""
    runs: list[float] = []
    while len(runs) < 5 and sum(runs) < 4:
        runs.append(seconds())
    return runs


def peak_mib(*command: Word) -> float:
    """GNU time measures it, since a child of this process would start with this one's peak."""
    with tempfile.NamedTemporaryFile("r") as report:
        run("time", "--format=%M", "--output", report.name, *command)
        return int(report.read()) / 1024


def scratch() -> tempfile.TemporaryDirectory[str]:
    """A folder in memory, so that no time depends on a disk."""
    return tempfile.TemporaryDirectory(dir="/dev/shm")


def in_parallel(work: Callable[[T], U], items: Iterable[T]) -> list[U]:
    """For work that is not timed."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))
