"""The back end for an LMS that is reached through downloaded and uploaded files."""
