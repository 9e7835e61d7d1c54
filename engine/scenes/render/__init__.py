"""Pictures and floor plans."""
