"""Turn lessons and exercises into notebooks and the kit's data."""
