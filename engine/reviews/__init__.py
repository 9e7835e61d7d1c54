"""Annotators' judgements, their agreement and their export."""
