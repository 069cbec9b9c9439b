"""From tokens to sentences, placeholders and normalised words."""
