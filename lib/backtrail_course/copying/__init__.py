"""Find hand-ins that are suspiciously alike. Nothing here changes a mark."""
