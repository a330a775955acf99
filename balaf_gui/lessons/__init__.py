"""Lessons: a lesson is scenes, and a scene is a scenario, a step, text and the controls to show."""
