"""Wishes in, ranked homes with evidence out."""
