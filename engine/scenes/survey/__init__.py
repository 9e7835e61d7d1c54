"""Bare triangles in; their way up, unit, storeys, rooms, openings and furniture out."""
