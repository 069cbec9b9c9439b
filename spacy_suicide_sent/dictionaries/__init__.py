"""Word lists by category, as LIWC and Empath have them, and the words that they count."""
