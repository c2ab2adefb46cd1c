create table customers (customer int primary key, region varchar(20) not null, address varchar(100) not null);
insert into customers select n, 'region ' || n % 25, repeat(md5(n::text), 2) from generate_series(0, 499999) n;

create table visits (id bigint not null, customer int not null, visited_on date not null, spent decimal(9, 2) not null);
insert into visits
select n, n * 7919 % 500000, date '2022-01-01' + (n / 5000)::int, n * 37 % 9973 / 100.0
from generate_series(0::bigint, 4999999) n;
