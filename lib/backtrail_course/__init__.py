"""The staff side: reference solvers, the build, grading and the commands."""
