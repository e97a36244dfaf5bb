"""Measurements that take too long, or vary too much, to be tests. docs/performance.md has the commands."""
