-- Six million sales. Every value follows from the row's number, so each run has the same data.
create table sales (
  id bigint not null,
  basket int not null,
  customer int not null,
  product int not null,
  store int not null,
  sold_on date not null,
  quantity int not null,
  price decimal(9, 2) not null,
  note varchar(60) not null
);
insert into sales
select n,
  n / 20,
  n / 20 * 7919 % 500000,
  n * 104729 % 19997,
  n / 20 % 211,
  date '2022-01-01' + (n / 6000)::int,
  1 + n % 7,
  1 + n * 31 % 9973 / 100.0,
  'Ref ' || n * 17 % 1000003 || (array[' by card', ' cash, paid', ' GIFT voucher', ' on account'])[1 + n % 4]
from generate_series(0::bigint, 5999999) n;
alter table sales add primary key (id);
create index on sales (customer);

create table notes as select note from sales where id < 700000;

create table contracts (id int primary key, tariff int not null, holder varchar(200) not null);
insert into contracts select n, n % 10, repeat(md5(n::text), 5) from generate_series(1, 15000) n;

create table instalments (tariff int not null, month int not null, amount decimal(9, 2) not null, terms varchar(200) not null);
insert into instalments
select n / 100, n % 100, 10 + n % 37, repeat(md5(n::text), 5) from generate_series(0, 999) n;
