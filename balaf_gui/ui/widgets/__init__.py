"""The theme, forms and small parts."""
