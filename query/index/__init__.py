"""An open index: keeping it fresh, looking after it and sharing it."""
