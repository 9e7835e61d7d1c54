"""The method of Hospitality-VQA: one question at a time, answered in words."""
