"""Furniture modelled in code. Each builder fills a `Model`: on y = 0, centred, its front towards +Z."""
