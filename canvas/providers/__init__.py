"""One module per program that can run in a panel."""
