"""The batch commands. They run the same analyses as the window, with no Qt and no display."""
