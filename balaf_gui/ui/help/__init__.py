"""The tour, the keys and the glossary."""
