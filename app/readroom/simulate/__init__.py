"""The simulated class that the demo, the benchmarks and the tests share."""
