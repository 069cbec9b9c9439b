"""Trains on records, and lists the labels worth checking."""
