"""readroom lets an online instructor read the room."""
