"""Author-level methods: style markers, group comparison and early screening."""
