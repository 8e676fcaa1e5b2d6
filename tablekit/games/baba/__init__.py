"""Kimi dake no baba de iru kara, the Camui♂Gakuen card game."""
