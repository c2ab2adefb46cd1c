create table products (product int primary key, category varchar(20) not null, brand varchar(20) not null);
insert into products select n, 'category ' || n % 40, 'brand ' || n % 300 from generate_series(0, 19996) n;

create table members (customer int primary key, tier varchar(10) not null);
insert into members select n * 13, (array['gold', 'silver', 'bronze'])[1 + n % 3] from generate_series(1, 30000) n;
