create table result.facts (
  id bigint primary key,
  customer int not null references customers,
  product int not null,
  sold_on date not null,
  price decimal(9, 2) not null
);
create index on result.facts (customer);
create index on result.facts (product);
