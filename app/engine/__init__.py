"""An open run: training it, stepping it, measuring it and reporting on it."""
