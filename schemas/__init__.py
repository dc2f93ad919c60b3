"""Event ontologies and the Arrow schemas of the output tables."""
