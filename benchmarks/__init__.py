"""Speed and memory, each beside a peer or a baseline. docs/benchmarks.md has the figures."""
