"""Measures systems and label sets against each other."""
