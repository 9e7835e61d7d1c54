"""Files, tables and the errors that users see."""
