"""Make the book run: `page/` is its script, `worker/` starts Pyodide, and `session/` runs there.

worker/stack_guard.js and the kit's tick_limiter.py rely on how this Pyodide is built. After
changing its version in package.json, run this package's tests and both `benchmarks/live_*.py`.
"""
