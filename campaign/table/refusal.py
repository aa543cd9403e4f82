class Refused(Exception):
    """An action was not taken. The message names the cause, in the user's language."""
