"""Embalming Girl, designed by Yuo (Kocchiya)."""
