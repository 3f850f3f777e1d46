"""What an admin sees: people, and lectures across courses."""
