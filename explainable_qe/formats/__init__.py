"""Files in and out. Readers yield Segments, and writers take Assessments."""
