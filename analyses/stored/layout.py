"""The names and the version that identify a saved workbook."""

FORMAT_VERSION = 1
PROJECT_SHEET = "merilo.project"
VALUES_SHEET = "merilo.values"
