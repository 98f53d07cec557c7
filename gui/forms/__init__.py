"""Forms and grids built from declared options."""
