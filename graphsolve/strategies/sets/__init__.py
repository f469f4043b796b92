"""What the stable, cover, coloring and densest families share."""
