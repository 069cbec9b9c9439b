"""Help for those who write rules."""
