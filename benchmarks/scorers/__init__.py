"""The photo scorers: accuracy, speed beside the first release and the paper, and the GPU."""
