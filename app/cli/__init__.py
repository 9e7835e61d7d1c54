"""The `roomlens` command: `root` lists the commands. Heavy imports stay inside each one."""
