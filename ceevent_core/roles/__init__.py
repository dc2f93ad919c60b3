"""Argument spans and roles, given a trigger."""
