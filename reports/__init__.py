"""The `Report` model, and its writers that need no window."""
