"""Architectures, the trainer and the export: the parts that need torch."""
