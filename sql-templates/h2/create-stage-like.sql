create cached local temporary table {stage} as
{rows}
with no data;
