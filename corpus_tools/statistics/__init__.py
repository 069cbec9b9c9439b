"""Shares and comparisons for a paper. The methods are in docs/statistics.md."""
