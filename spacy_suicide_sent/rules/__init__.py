"""Rule files, and the rules' hits in text."""
