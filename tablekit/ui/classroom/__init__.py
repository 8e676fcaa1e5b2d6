"""A live class on students' phones. Start with `hosting`."""
