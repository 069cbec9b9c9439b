"""Corpus files, evaluation and the command line."""
