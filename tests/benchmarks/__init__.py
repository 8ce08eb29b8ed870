"""python tests/benchmarks [SECTION ...]"""
