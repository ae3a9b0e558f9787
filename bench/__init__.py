"""Benchmarks of Unrest. bench/README.md lists them."""
