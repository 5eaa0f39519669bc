"""Listing every possibility: pairs, digit strings, orderings and subsets."""
