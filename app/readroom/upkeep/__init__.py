"""Looking after an installation: housekeeping, backups and health checks."""
