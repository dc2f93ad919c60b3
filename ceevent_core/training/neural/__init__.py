"""Training networks. Only this package imports torch, which the `train` extra installs."""
