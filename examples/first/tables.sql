create table orders (id integer primary key, region varchar(20), status varchar(10), amount numeric(9, 2), ordered_on date);
insert into orders values
  (1, 'north', 'paid', 10.00, date '2024-03-01'),
  (2, 'north', 'paid', 5.50, date '2024-03-02'),
  (3, 'south', 'void', 99.00, date '2024-03-03'),
  (4, 'south', 'paid', 7.25, date '2024-03-04'),
  (5, 'south', 'paid', 1.00, date '2023-12-31');
create table revenue (region varchar(20), total numeric(15, 2), orders bigint);
