"""Benchmarks, each with its baseline or its load in the same run."""
