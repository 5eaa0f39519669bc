"""Run the student's code again, with each step in view and any of them switched."""
