"""The one exception that stands for a user's mistake rather than ours."""


class InputError(Exception):
    """Bad input. The message names the field, or the file and row, and is fit to show."""
