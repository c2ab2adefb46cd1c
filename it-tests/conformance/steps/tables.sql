-- NULLs in every column but the keys, two rows that are alike, and texts that differ only in case or by a trailing space.
create table sale(id integer primary key, shop varchar(9), qty integer, price decimal(6,2), sold date, tags varchar(20));
insert into sale values
  (1, 'a', 5, 1.50, date '2024-01-01', 'x,y'), (2, 'a', 5, 2.25, date '2024-01-02', 'x'), (3, 'a', null, null, date '2024-01-05', ''),
  (4, 'a', 9, 0.10, date '2024-01-05', null), (5, 'B', -3, 7.00, date '2024-02-29', ',z,'), (6, 'B', 0, 7.00, null, 'x,X,x'),
  (7, 'a ', 2, null, date '2024-03-01', 'é,😀'), (8, null, 5, 3.33, date '2024-03-02', 'y'), (9, null, null, 1.00, null, 'a.b'),
  (10, 'A', 1, 9.99, date '2023-12-31', 'x, y');
create table shop(name varchar(9) not null, city varchar(9), floors integer);
insert into shop values ('a', 'Oslo', 2), ('B', 'oslo', null), ('c', null, 5), ('A', 'Rome', 0);
create table twin(a integer, b varchar(9));
insert into twin values (1, 'x'), (1, 'x'), (1, 'x'), (2, 'X'), (2, null), (2, null), (null, null), (5, 'x ');
