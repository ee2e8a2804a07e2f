"""The bar's grammar, help and completion."""
