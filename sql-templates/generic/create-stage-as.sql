create table {stage} as
{rows};
