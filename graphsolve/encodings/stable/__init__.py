"""Independent sets, vertex covers and cliques, all as stable sets."""
