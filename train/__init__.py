"""What makes weights and data."""
