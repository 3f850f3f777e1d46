"""What a learner agreed to, what is held under their name, and getting rid of it."""
