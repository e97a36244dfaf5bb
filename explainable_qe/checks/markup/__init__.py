"""Rules on tags, placeholders, ICU messages and addresses, which must reach the translation intact."""
