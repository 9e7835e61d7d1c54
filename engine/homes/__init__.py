"""The records that every layer shares, and the words for them."""
