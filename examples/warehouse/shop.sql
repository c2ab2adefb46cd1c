create table region(region_id int primary key, name varchar(20) not null);
create table store(store_id int primary key, region_id int not null references region);
create table channel(channel_id int primary key, name varchar(20) not null);
create table rate(currency varchar(3) primary key, eur numeric(8,4) not null);
create table category(category_id int primary key, name varchar(20) not null);
create table sale(
  sale_id int primary key, sold_at timestamp not null, store_id int, channel_id int,
  customer_id int not null, city varchar(40), phone varchar(20),
  sku varchar(12) not null, category_id int, list_price numeric(8,2), quantity int, currency varchar(3));

insert into region values (1, 'north'), (2, 'south');
insert into store values (10, 1), (20, 2);
insert into channel values (1, 'shop'), (2, 'web');
insert into rate values ('EUR', 1), ('USD', 0.9);
insert into category values (1, 'tools'), (2, 'garden');
insert into sale values
  (1, timestamp '2024-01-05 09:00:00', 10, 1, 1, 'Oslo', '111', 'hammer', 1, 20, 2, 'EUR'),
  (2, timestamp '2024-01-06 10:00:00', 20, 2, 2, 'Rome', '222', 'seeds', 2, 5, 3, 'USD'),
  (3, timestamp '2024-02-01 11:00:00', 10, 2, 1, 'Bergen', '111', 'hammer', 1, 22, 1, 'EUR'),
  (4, timestamp '2024-03-01 12:00:00', 20, 1, 1, 'Oslo', '999', 'hammer', 1, 22, 2, 'USD'),
  (5, timestamp '2024-03-02 13:00:00', 10, 1, 2, 'Rome', '222', 'seeds', 2, 5, 1, 'EUR');
