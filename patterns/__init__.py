"""Data only: placeholder patterns, emotion rules and word lists."""
