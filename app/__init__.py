"""Backprop Lab: what a run is, and what can be done to one."""

from .api.showing import show

__all__ = ["show"]
