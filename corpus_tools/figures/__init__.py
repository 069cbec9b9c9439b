"""Tables and pictures of the word-level and author-level results."""
