"""Scorers give each candidate log-odds, of being a trigger or of each type."""
