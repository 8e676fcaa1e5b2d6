"""The explorer, which steps through a state graph. Start with `widget`."""
