"""Questions with points: whose instance is whose, and how an answer is written and read.

Nothing here knows a right answer.
"""
