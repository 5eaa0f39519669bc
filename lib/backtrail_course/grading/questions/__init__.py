"""Questions with points: a search by hand, or a choice. Their answers are read, and never run."""
