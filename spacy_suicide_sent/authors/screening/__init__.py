"""Early screening: scores authors from their writings so far."""
