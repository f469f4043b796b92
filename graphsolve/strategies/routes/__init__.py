"""What the strategies for paths, trees, tours and deliveries have in common."""
