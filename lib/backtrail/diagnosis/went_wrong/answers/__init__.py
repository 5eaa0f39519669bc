"""Follow an answer through a run: where it was built, and which switch brings it back."""
