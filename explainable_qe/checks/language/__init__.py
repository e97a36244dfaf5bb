"""Rules on the language of a translation: a copied source, another language or script, and misspellings."""
