"""The painter: colours are free, so every encoding looks only for the walk."""
