class ActionError(Exception):
    """An action was refused. The message names the cause, in the user's language."""
