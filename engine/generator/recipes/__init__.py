"""How people arrange each kind of room. A recipe returns whether everything essential found a place."""
