"""Instructors and admins: invitations, passwords and signing in."""
