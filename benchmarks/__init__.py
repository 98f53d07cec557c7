"""Merilo beside its peers. `python -m benchmarks [AREA ...]` prints the figures."""
