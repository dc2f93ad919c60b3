"""Sources of spans that may be triggers."""
