"""Text in, wishes out."""
