"""The benchmark. scripts/bench.py starts it."""
