"""Word-level methods: cognitive-emotional scores, hyperoctant clusters and emotional embeddings."""
