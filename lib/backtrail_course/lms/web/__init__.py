"""The back ends for an LMS that is reached through its web API."""
