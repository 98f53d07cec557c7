"""Shows a `ResultTable`: sort, search, copy."""
