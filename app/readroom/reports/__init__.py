"""Reviewing a lecture or a course."""
