"""Shapes of code: GLSL compute shaders that grow by control flow, calls or variables.

Each can be run as one workgroup. Binding 0 holds 64 KiB of random bits, and invocation t writes only out_[t].
"""

from collections.abc import Iterable, Iterator

from .shape import Shape

Lines = Iterator[str]

WORDS = 16384  # length of in_
MAX_DEPTH = 1000  # spirv-val allows 1023 levels of control flow
MAX_CASES = 16000  # spirv-val allows 16383 cases per switch
HEADER = """#version 450
layout(local_size_x = 64) in;
layout(set = 0, binding = 0) readonly buffer In { uint in_[]; };
layout(set = 0, binding = 1) buffer Out { uint out_[]; };"""


def odd(k: int) -> str:
    """A distinct odd literal for each k."""
    return f"{(2 * k + 3) * 0x9E3779B1 % 2**32}u"


def load(k: int) -> str:
    """An in-bounds load that differs between invocations."""
    return f"in_[t + {k * 61 % (WORDS - 64)}u]"


def mix(k: int, other: str = "y") -> str:
    """A bijective update of x, so earlier work is never masked."""
    return f"x = (x ^ (x >> {k % 13 + 7})) * {odd(k)} + {other};"


def entry(body: Iterable[str]) -> Lines:
    """Wrap body in main(): x is the accumulator, y a random value."""
    yield "void main() {"
    yield "  uint t = gl_LocalInvocationIndex, x = in_[t], y = in_[t + 64u];"
    yield from (f"  {line}" for line in body)
    yield "  out_[t] = x;"
    yield "}"


def straight(n: int) -> Lines:
    """Straight-line code with N locals, some long-lived."""
    body = ["uint v0 = x, v1 = y;"]
    for k in range(2, n + 2):
        body.append(f"uint v{k} = (v{k - 1} ^ (v{k // 2 - 1} >> 5)) * {odd(k)} + v{k - 2};")
    return entry([*body, f"x = v{n + 1};"])


def ifs(n: int) -> Lines:
    """N ifs in a row; three in four reuse a condition."""
    body = [f"bool c{b} = (y & {1 << b}u) != 0u;" for b in range(8)]
    for k in range(n):
        cond = "(x & 256u) != 0u" if k % 4 == 3 else f"c{k // 4 % 8}"
        body.append(f"if ({cond}) {{ {mix(k)} }} else {{ x += {odd(k)}; }}")
    return entry(body)


def switch(n: int) -> Lines:
    """An interpreter loop round an N-way switch; every case runs once."""
    body = [f"for (uint op = (in_[128] + t) & 63u; op < {n}u; op += 64u) {{"]
    for first in range(0, n, MAX_CASES):
        body.append("  switch (op) {")
        for k in range(first, min(n, first + MAX_CASES)):
            body.append(f"  case {k}u: {mix(k)} break;")
        body.append("  }")
    return entry([*body, "}"])


def functions(n: int) -> Lines:
    """N small functions, each called once from main."""
    for k in range(n):
        yield f"uint f{k}(uint x, uint y) {{ {mix(k)} return x; }}"
    yield from entry(f"x = f{k}(x, y);" for k in range(n))


def chain(n: int) -> Lines:
    """A call chain N deep."""
    yield "uint f0(uint x, uint y) { return x + y; }"
    for k in range(1, n + 1):
        yield f"uint f{k}(uint x, uint y) {{ {mix(k)} return f{k - 1}(x, y) ^ y; }}"
    yield from entry([f"x = f{n}(x, y);"])


def dag(n: int) -> Lines:
    """A call DAG that makes N calls at run time but inlines to 2^N copies."""
    yield "uint f0(uint x, uint y) { return x + y; }"
    for k in range(1, n + 1):
        yield f"uint f{k}(uint x, uint y) {{"
        yield f"  {mix(k)}"
        yield f"  if ((x & 256u) != 0u) x = f{k - 1}(x, y) + y; else x = f{k - 1}(y, x) ^ x;"
        yield "  return x;"
        yield "}"
    yield from entry([f"x = f{n}(x, y);"])


def loops(n: int) -> Lines:
    """N short loops in a row, each with an invariant expression and load."""
    body = ["uint trips = (y & 3u) + 1u;"]
    for k in range(n):
        invariant = f"(y * {odd(k)} ^ {load(k)})"
        body.append(f"for (uint i = 0u; i < trips; i++) {{ {mix(k, invariant)} }}")
    return entry(body)


def nested(n: int) -> Lines:
    """N nested ifs and loops, split into towers at most MAX_DEPTH deep."""
    # Only level r skips its if or repeats its loop, so run time is linear.
    body = [f"uint r = y % {2 * n}u;"]
    for first in range(0, n, MAX_DEPTH):
        levels = range(first, min(n, first + MAX_DEPTH))
        for k in levels:
            loop = f"for (uint i{k} = uint(r != {k}u); i{k} < 2u; i{k}++)"
            body.append(f"{loop if k % 4 == 3 else f'if (r != {k}u)'} {{ {mix(k)}")
        body += [f"x ^= {odd(k)}; }}" for k in reversed(levels)]
    return entry(body)


def aggregate(n: int) -> Lines:
    """A local array of structs with N fields in all, updated one by one."""
    cells = [f"s[{k // 8}].f{k % 8}" for k in range(n)]
    yield f"struct S {{ uint {', '.join(f'f{k}' for k in range(8))}; }};"
    body = [f"S s[{(n + 7) // 8}];"]
    body += [f"{cell} = y ^ {odd(k)};" for k, cell in enumerate(cells)]
    for k, cell in enumerate(cells):
        body.append(f"{cell} += x * {odd(k)}; x = {cell} ^ ({cells[k // 2]} >> 9);")
    yield from entry(body)


def vector(n: int) -> Lines:
    """A chain of N single-component updates to one vector."""
    body = ["uvec4 v = uvec4(x, y, in_[t + 128u], in_[t + 192u]);"]
    for k in range(n):
        a, b, c = ("xyzw"[(k + d) % 4] for d in (0, 3, 2))
        body.append(f"v.{a} += v.{b} * {odd(k)} ^ (v.{c} >> 7);")
    return entry([*body, "x = v.x ^ v.y ^ v.z ^ v.w;"])


def returns(n: int) -> Lines:
    """A function with N early returns; half the invocations take none."""
    yield "uint f(uint x, uint y) {"
    yield f"  uint r = y % {2 * n}u;"
    for k in range(n):
        yield f"  {mix(k)} if (r == {k}u) return x;"
    yield "  return ~x;"
    yield "}"
    yield from entry(["x = f(x, y);"])


def uber(n: int) -> Lines:
    """An ubershader with N spec-constant flags, 15 in 16 on by default."""
    for k in range(n):
        yield f"layout(constant_id = {k}) const bool F{k} = {str(k % 16 != 15).lower()};"
    yield from entry(f"if (F{k}) {{ {mix(k, load(k))} }}" for k in range(n))


SHAPES = [
    Shape(straight, 800, HEADER),
    Shape(ifs, 500, HEADER),
    Shape(switch, 800, HEADER),
    Shape(functions, 350, HEADER),
    Shape(chain, 350, HEADER),
    Shape(dag, 200, HEADER),
    Shape(loops, 250, HEADER),
    Shape(nested, 400, HEADER),
    Shape(aggregate, 400, HEADER),
    Shape(vector, 600, HEADER),
    Shape(returns, 500, HEADER),
    Shape(uber, 450, HEADER),
]
