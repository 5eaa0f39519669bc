"""A term's paperwork: an LMS's downloads in, and marks, feedback and a class report out."""
