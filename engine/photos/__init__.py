"""Decoding, labels, the scorer and the gallery report."""
