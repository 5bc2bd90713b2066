"""Checks a hand-written layer against the slopes of its own `forward`, and names the slip."""

from .check import check_layer
from .report import Finding, Report

__all__ = ["Finding", "Report", "check_layer"]
