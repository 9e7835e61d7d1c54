"""Training and measuring models that answer in words, as in Hospitality-VQA."""
