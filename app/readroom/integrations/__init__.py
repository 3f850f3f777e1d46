"""Signing on through an institution: OpenID Connect, and LTI 1.3 from a learning platform."""
