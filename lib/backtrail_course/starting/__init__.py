"""First steps: a student's folder, a course folder and the demonstration class."""
