insert into {target} ({columns}){overriding}
{rows};
