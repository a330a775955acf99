"""Working through exercises, handing them in, and marking them."""
