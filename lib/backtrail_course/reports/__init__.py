"""Pages and tables, made from the ledger."""
