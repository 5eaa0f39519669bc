"""Checking finished and partial answers: brackets and wildcards."""
