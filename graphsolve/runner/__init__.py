"""Worker processes, the deadline, the memory limit and the stream of incumbents and bounds."""
