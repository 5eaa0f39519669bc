"""Verifying rooks and queens, and what makes a test trustworthy."""
