"""What a listing says in its title and description."""
