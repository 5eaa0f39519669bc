"""Grade submissions through nbgrader."""
