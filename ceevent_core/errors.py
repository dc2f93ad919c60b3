"""Errors that are the user's to fix. The command line prints them as one line."""


class UserError(Exception):
    """A wrong option, path, model or input. The message says what was found and what to do."""
