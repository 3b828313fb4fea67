"""The rules at work on the true world, a module to each subject."""
