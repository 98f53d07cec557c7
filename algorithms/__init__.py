"""Mathematics: arrays in, frozen dataclasses out. No pandas, Qt, files or user-facing text."""
