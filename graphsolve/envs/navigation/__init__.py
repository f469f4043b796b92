"""The environments of the navigation tasks."""
