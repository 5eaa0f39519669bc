"""The process that runs students' code. It imports nothing else of the staff package."""
