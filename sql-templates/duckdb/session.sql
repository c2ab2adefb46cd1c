set timezone = 'UTC';
-- Division by zero and the logarithm of zero fail, as the language says.
set ieee_floating_point_ops = false;
