"""The output folder: three tables, and the ledger of what they hold."""
