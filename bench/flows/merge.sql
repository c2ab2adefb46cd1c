create table result.ledger (id bigint primary key, customer int not null, price decimal(9, 2) not null);
insert into result.ledger
select n, n / 20 * 7919 % 500000, case when n % 10 = 0 then 0 else 1 + n * 31 % 9973 / 100.0 end
from generate_series(0::bigint, 999999) n;
analyze result.ledger;
