"""Judges a program that trains, by running it on the tape as far as its first updates."""
