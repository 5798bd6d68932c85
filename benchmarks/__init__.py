"""Speed, memory and quality. docs/benchmarks.md and docs/quality.md have the figures."""
