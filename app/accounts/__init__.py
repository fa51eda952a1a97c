"""Organizers, their sign-in, and volunteers' links."""
