"""A spreadsheet of listings, with the headings and cells that people and property sites give it."""
