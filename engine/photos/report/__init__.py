"""What the answers mean for a listing: scores, tips, order and exports."""
