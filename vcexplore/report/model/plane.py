"""The size of the plane in which a few points are labelled."""

#: The greatest coordinates of a point, and the most points.
PLANE_WIDTH, PLANE_HEIGHT, MOST_LABELLED = 20, 10, 12
