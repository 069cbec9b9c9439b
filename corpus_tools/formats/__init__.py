"""One reader and one writer per corpus format, described in docs/formats.md."""
