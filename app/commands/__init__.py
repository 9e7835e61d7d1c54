"""One module per group of `roomlens` commands. Heavy imports stay inside the commands."""
