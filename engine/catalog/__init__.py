"""Homes with their pictures, facts and features, on disk."""
