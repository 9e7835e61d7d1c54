"""What runs. Imports neither gradio nor `train`."""
