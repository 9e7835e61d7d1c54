class RoomlensError(Exception):
    """A problem that the user can fix. Every interface shows its message as it is, without a traceback."""
