"""Each file format becomes a `Grid`."""
