"""Output for other tools: documents for doccano, arguments for spreadsheets."""
