"""The names of rooms, furniture and their qualities: one table each, shared by loading, describing and search."""
