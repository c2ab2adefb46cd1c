insert into {stage}
{rows};
