"""Measuring a search: monotone grids three ways, level profiles and Knuth's estimate."""
