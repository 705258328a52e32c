"""The README's chart. It is drawn from the page's tables, so the two cannot disagree."""

from . import page
from .corpus import GROUPS
from .home import ROOT

PATH = ROOT / "docs" / "performance.svg"

# The table and the column that each panel shows.
SPEED, SIZE = ("race", "`-O` speed-up"), ("size", "`-O` instructions")

# There is no background, so each colour has a contrast of over 4 to 1 on both white and near-black.
INK, BARS = "#767d86", "#2a7de1"


def column(text: str, name: str, heading: str) -> list[float]:
    """A figure for each group of the corpus."""
    headings, *rows = page.read(text, name)
    cells = {row[0]: row[headings.index(heading)] for row in rows}
    return [float(cells[group].replace(",", "")) for group in GROUPS]


def draw(text: str) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    colours = dict.fromkeys(["text.color", "xtick.color", "ytick.color", "axes.edgecolor"], INK)
    matplotlib.rcParams.update(colours | {"font.size": 11, "svg.hashsalt": "planish"})
    figure = Figure(figsize=(9, 2.5), layout="constrained")
    speed, size = figure.subplots(1, 2, sharey=True)

    speed.set(xscale="log", xlim=(1, 4000))
    speed.set_xticks([1, 10, 100, 1000], ["1×", "10×", "100×", "1,000×"])
    speed.minorticks_off()
    speed.invert_yaxis()
    size.set(xlim=(0, 1.05))
    size.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
    panels = [
        (speed, "Times as fast as spirv-opt -O (log scale)", column(text, *SPEED), "{:,.0f}×"),
        (size, "Instructions, as a share of spirv-opt's", column(text, *SIZE), "{:.2f}"),
    ]
    for axes, title, values, label in panels:
        axes.bar_label(axes.barh(list(GROUPS), values, height=0.65, color=BARS), fmt=label, padding=3)
        axes.set_title(title, loc="left", fontsize=11, fontweight="bold")
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(axis="y", length=0)
    figure.savefig(PATH, transparent=True, metadata={"Date": None, "Creator": None})
