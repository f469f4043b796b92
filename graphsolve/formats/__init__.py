"""Text in and out, one module per format."""
