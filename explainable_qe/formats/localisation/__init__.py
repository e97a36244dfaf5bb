"""The formats of translation tools, which are written back into a copy of their input."""
