"""The YOLOv8 furniture detector, whose tags feed FArMARe's second task."""
