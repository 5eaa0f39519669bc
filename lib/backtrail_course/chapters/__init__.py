"""The built-in chapters: each a package with a lesson.md and one module per exercise."""
