"""The library: what a script or a notebook calls, and the two front ends too."""
