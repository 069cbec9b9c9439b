"""Annotating on a cluster."""
