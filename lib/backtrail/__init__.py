"""The student kit."""
