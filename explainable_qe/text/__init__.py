"""Words, sentences, chunks, languages and edits."""
