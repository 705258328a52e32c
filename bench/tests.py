"""Tests of what could publish a wrong figure without failing. They need glslang, and no corpus."""

import tempfile
import unittest
from pathlib import Path

from . import chart, page
from .interface import COMBINED_IMAGE_SAMPLER, STORAGE_BUFFER, STORAGE_IMAGE, UNIFORM_BUFFER, Interface, interface
from .process import run
from .spirv import Module
from .tables import TABLES

FRAGMENT = """#version 450
layout(location = 2) in Block { vec2 uv; flat int id; };
layout(location = 0) out uvec4 colour;
layout(binding = 0) uniform U { float scale; };
layout(binding = 1) buffer B { float data[]; };
layout(set = 1, binding = 0) uniform sampler2D pictures[3];
layout(set = 1, binding = 4, r32f) uniform image2D target;
void main() { colour = uvec4(id); }
"""


class Modules(unittest.TestCase):
    def build(self, *flags: str) -> Path:
        work = tempfile.TemporaryDirectory()
        self.addCleanup(work.cleanup)
        Path(work.name, "in.frag").write_text(FRAGMENT)
        run("glslangValidator", "-V", *flags, "in.frag", "-o", "out.spv", cwd=work.name)
        return Path(work.name, "out.spv")

    def test_debug_information_is_not_code(self) -> None:
        # Function, Label, AccessChain, Load, Bitcast, CompositeConstruct, Store, Return, FunctionEnd
        self.assertEqual([Module(self.build(*flags)).code_size for flags in ([], ["-g"], ["-gV"])], [9, 9, 9])

    def test_interface(self) -> None:
        descriptors = {
            (0, 0): (UNIFORM_BUFFER, 1),
            (0, 1): (STORAGE_BUFFER, 1),
            (1, 0): (COMBINED_IMAGE_SAMPLER, 3),
            (1, 4): (STORAGE_IMAGE, 1),
        }
        expected = Interface(True, "main", descriptors, {2: "vec4", 3: "ivec4"}, {0: "uvec4"})
        self.assertEqual(interface(self.build()), expected)


class Page(unittest.TestCase):
    def test_figures_keep_three_digits(self) -> None:
        figures = [page.figure(value) for value in (0.04321, 6, 99.94, 99.96, 13278.2)]
        self.assertEqual(figures, ["0.0432", "6.00", "99.9", "100", "13,278"])

    def test_only_the_named_table_is_replaced(self) -> None:
        other = "<!-- scripts/bench ab -->\n| x |\n| --- |\n\n<!-- scripts/bench a -->\n"
        written = page.replace(f"{other}| old |\n| --- |\n\nText.\n", "a", page.markdown([["", "y"], ["1", "2"]]))
        self.assertEqual(written, f"{other}|  | y |\n| --- | --- |\n| 1 | 2 |\n\nText.\n")
        self.assertEqual(page.read(written, "a"), [["", "y"], ["1", "2"]])

    def test_the_page_explains_every_table_and_has_what_the_chart_shows(self) -> None:
        text = page.PATH.read_text()
        for name in TABLES:
            self.assertIn(f"`{name}`", text[: page.place(text, name).start()])
        for name, heading in (chart.SPEED, chart.SIZE):
            self.assertGreater(min(chart.column(text, name, heading)), 0)
