"""What an admin sees: people, and recent lectures across courses."""
