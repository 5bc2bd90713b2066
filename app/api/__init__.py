"""HTTP only: validate, call, serialise."""
