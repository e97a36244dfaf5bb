"""The pretrained architectures that models are built on."""
