"""Measures Planish beside spirv-opt, and prints the tables of docs/performance.md."""

import argparse
import os
import sys
from pathlib import Path

from . import chart, page
from .home import ROOT, Failure
from .optimisers import Planish
from .process import run
from .tables import SETS, TABLES


def arguments() -> argparse.Namespace:
    about = {name: str(measure.__doc__) for name, measure in TABLES.items()}
    about["chart"] = f"Draws {chart.PATH.relative_to(ROOT)} from the tables that the page holds."
    about |= {name: ", ".join(members) for name, members in SETS.items()}
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description=__doc__,
        epilog="names:\n" + "\n".join(f"  {name:13}{text}" for name, text in about.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="+", choices=about, metavar="NAME", help="what to measure")
    parser.add_argument("--planish", type=Path, metavar="FILE", help="the command to measure (default: build it)")
    extent = parser.add_mutually_exclusive_group()
    extent.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth module or shape")
    extent.add_argument("--write", action="store_true", help="put the tables in the page, and draw the chart again")
    args = parser.parse_args()
    if args.every < 1:
        parser.error("--every must be at least 1")
    return args


def build() -> Path:
    run("cargo", "build", "--release", "--locked", "--package", "planish-cli", cwd=ROOT)
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "planish"


def main() -> None:
    args = arguments()
    names = dict.fromkeys(member for name in args.names for member in SETS.get(name, [name]))
    if tables := [name for name in names if name in TABLES]:
        planish = Planish(args.planish.resolve() if args.planish else build())
        for name in tables:
            table = page.markdown(TABLES[name](planish, args.every))
            print(f"## {name}\n\n{table}", flush=True)
            if args.write:
                page.PATH.write_text(page.replace(page.PATH.read_text(), name, table))
    if args.write or "chart" in names:
        chart.draw(page.PATH.read_text())


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(f"error: {failure}")
