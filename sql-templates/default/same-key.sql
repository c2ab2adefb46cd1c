-- Whether two values of a key that may be NULL are the same.
{left} is not distinct from {right};
