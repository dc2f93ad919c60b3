"""Beam transforms, the job and the command line."""
