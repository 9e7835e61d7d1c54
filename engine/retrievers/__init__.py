"""Trained retrievers, ready to rank. `train.retrieval` fits them."""
