"""Sound translations beside the same with one error."""
