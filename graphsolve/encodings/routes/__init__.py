"""What the encodings of paths, trees, tours and deliveries have in common."""
