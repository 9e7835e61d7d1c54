class RoomlensError(Exception):
    """A problem that the user can fix. Every interface shows its message as it is, without a traceback."""


class SetupError(RoomlensError):
    """A model or a system library is missing, so trying the next input is pointless."""
