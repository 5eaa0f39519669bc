"""A search that a student does by hand: the moves, and what they do to the board.

Nothing here knows which move is right, so an exam's release can rest on it.
"""
