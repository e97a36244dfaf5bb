"""The one exception that users are meant to read."""


class QEError(Exception):
    """A fault that the user can put right. Its message names the place and the remedy."""
