"""Scenarios and data files that players write themselves. They are data, and never code."""
