"""Rules on terms: a glossary, and one source translated in two ways."""
