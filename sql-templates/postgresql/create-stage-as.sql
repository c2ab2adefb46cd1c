-- Unlike INSERT ... SELECT, this gets parallel workers.
create {persistence} table {stage} as
{rows};
