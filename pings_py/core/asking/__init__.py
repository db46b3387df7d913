"""Answers to the questions that change nothing: preview, explain and the stats."""
