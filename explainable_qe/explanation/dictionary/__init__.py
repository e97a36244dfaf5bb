"""A dictionary between any two languages, made of LaBSE and lists of common words."""
