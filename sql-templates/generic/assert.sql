-- The connector fails the run on the rows of a query whose first column has this name.
select failed.message as steelyard_failure, failed.* from (
{message}
) failed;
