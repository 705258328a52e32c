"""Tables as Markdown, and their places in docs/performance.md. Each follows a line `<!-- scripts/bench NAME -->`."""

import re

from .home import ROOT, Failure

PATH = ROOT / "docs" / "performance.md"

# The first row is the heading.
Table = list[list[str]]


def figure(value: float) -> str:
    """Three significant digits, or more if they come before the point."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def markdown(table: Table) -> str:
    heading, *rows = table
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *rows])


def parse(text: str) -> Table:
    """The table among some lines of text."""
    heading, _, *rows = (line[1:-1].split("|") for line in text.splitlines() if line.startswith("|"))
    return [[cell.strip() for cell in row] for row in [heading, *rows]]


def place(page: str, name: str) -> re.Match[str]:
    if found := re.search(rf"<!-- scripts/bench {name} -->\n((?:\|.*\n)*)", page):
        return found
    raise Failure(f"{PATH} has no line <!-- scripts/bench {name} -->")


def read(page: str, name: str) -> Table:
    return parse(place(page, name)[1])


def replace(page: str, name: str, table: str) -> str:
    start, end = place(page, name).span(1)
    return page[:start] + table + page[end:]
