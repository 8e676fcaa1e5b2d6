"""The Resistance: Avalon, by Don Eskridge."""
