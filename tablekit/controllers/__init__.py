"""What a seat sees now, as plain data, and the moves that it makes. No HTML and no widgets."""
