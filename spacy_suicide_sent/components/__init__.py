"""Thin spaCy components over `text` and `emotions`."""
