"""Each finder takes the reruns, and returns the step that went wrong, or None."""
