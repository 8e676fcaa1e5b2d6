"""Words to and from cards, zones and facts. Start with `queries`."""
