{"path": ["a", "b", "c"]}
