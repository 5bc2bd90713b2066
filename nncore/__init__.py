"""The mathematics of Backprop Lab."""
