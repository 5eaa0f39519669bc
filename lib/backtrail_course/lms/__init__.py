"""The one interface to an LMS, and the two ways across it: work comes in, and marks go out."""
