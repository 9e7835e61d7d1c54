"""Wishes with checkable answers, and the precision of search on them."""
