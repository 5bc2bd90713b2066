"""Backprop Lab: what a run is, and what can be done to one."""
