"""The error that commands report as one line."""


class UserError(Exception):
    """Something the user can put right. The message names the cause."""
