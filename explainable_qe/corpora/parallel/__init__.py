"""Sound human translations, from which synthetic errors are made."""
