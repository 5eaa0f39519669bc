"""Record a search."""
