"""Scripts for developers. None of them ships."""
