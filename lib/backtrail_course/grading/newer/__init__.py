"""Grade code that was written for a newer Python than the grader's, up to the live book's."""
