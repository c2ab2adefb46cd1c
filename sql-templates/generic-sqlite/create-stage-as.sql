create temporary table {stage} as
{rows};
