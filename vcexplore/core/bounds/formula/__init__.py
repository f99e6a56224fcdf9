"""A formula as an expression, which gives both a bound's number and the way it is written."""
