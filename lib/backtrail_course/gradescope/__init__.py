"""An autograder for Gradescope: the zip, and what runs from it for each hand-in."""
