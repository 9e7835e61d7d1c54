"""The Render tab."""
