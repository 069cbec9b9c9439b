"""Each kind of damage that text suffers, as a function that finds the edits which undo it."""
