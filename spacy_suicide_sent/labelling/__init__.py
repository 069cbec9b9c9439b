"""A model, and how its votes become labels."""
