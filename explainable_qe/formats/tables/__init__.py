"""CSV, TSV and XLSX: rows under a header, with the user's columns beside ours."""
