"""What the components leave on a Doc, and typed views of it."""
