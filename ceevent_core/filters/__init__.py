"""The trigger filters of Li et al., section 4."""
