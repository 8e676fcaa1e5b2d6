"""What every screen shares. Each screen has a folder of its own."""
