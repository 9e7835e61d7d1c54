"""Hardware, the model hub and the frozen backbone."""
