"""Runs the component over records and data frames."""
