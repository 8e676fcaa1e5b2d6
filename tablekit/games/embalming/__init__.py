"""Embalming Girl (冷たい彼女が目覚める前に), designed by ゆお (こっち屋)."""
