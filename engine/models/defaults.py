"""Default models, by name. Apart from their loaders, so that `--help` imports no torch."""

BACKBONE = "timm/ViT-B-16-SigLIP"
VLM = "HuggingFaceTB/SmolVLM-256M-Instruct"
