"""Planish's benchmarks. `scripts/bench` runs them, and docs/performance.md holds their tables.

`tables/` has one module for each table. They draw on `corpus` and `shapes` for input, `optimisers` and `driver`
for what is measured, and `process` for clocks. `page` and `chart` publish the results.
"""
