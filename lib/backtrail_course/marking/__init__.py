"""The page for marking by question. Every Jupyter server imports `extension`, so that is light."""
