"""Benchmarks and the soak. They run the real `canvas` in a scratch home."""
