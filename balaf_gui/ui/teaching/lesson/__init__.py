"""Giving a lesson, and writing one."""
