"""A corpus's records, and their way from and to files and Docs."""
