"""Figures for papers and for the report, and the word commands' tables."""
