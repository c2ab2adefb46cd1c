-- Whether the row with the key {value} is in a partition that lies wholly below {bound}. The first test prunes the others.
{value} < {bound} and exists (
  select from (
{ranges}
  ) r
  where r.high <= {bound} and {value} < r.high and ({value} >= r.low or r.low is null));
