"""The window. It renders reports and declared options, and computes nothing itself.

Saving and the dialogs are imported where they are first used, which takes a tenth off the time to start.
"""
