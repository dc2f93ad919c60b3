"""Running a network: its inputs, and triggers and arguments from its outputs. No torch."""
