"""Lectures: starting and ending them, and their stored record."""
