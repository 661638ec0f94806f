"""Training stacks. Each module needs the extra of the same name."""
