"""The window. It renders reports and declared options, and computes nothing itself."""
