"""Labelled text as the arrays that every trainer learns from."""
