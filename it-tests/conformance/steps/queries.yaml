- sql: select * from shop
- sql: SELECT S.Name AS value, floors + 1 year_count FROM Shop s WHERE city <> 'Rome';
- sql: select 1 + 1 as two, 'a' as letter
- sql: select * from (values (1, 'a'), (2.5, null)) as v (n, s)
- sql: select distinct shop from sale
- sql: select id from sale order by shop desc, qty limit 4
  plain: select id from sale order by shop desc, qty, id limit 4
- sql: select id, shop as name from sale order by name, 1 desc limit 3 offset 2
- sql: select id from sale order by id offset 8 rows fetch next 5 rows only
- sql: select b as a from (values (1, 20), (2, 10)) t (a, b) order by t.a limit 1
- sql: select max(id) as m from (select id from sale order by id limit 2) t

- sql: select id, city from sale, shop where shop = name and floors < qty
- sql: select s.id, t.a, name from sale s, twin t, shop where name = s.shop and t.a = floors
- sql: select id, name from sale, shop where (shop = name and qty = 5) or (shop = name and floors is null)
- sql: select id, name from sale left join shop on shop = name and qty > 0
- sql: select id, name from sale right join shop on shop = name where id is null or id > 4
- sql: select id, name from sale full join shop on shop = name
- sql: select id, name from sale full join shop on qty < floors
  plain: >
    select id, name from sale left join shop on qty < floors
    union all select null, name from shop where not exists (select 1 from sale where qty < floors)
- sql: select * from (select shop as name, id from sale) s full join shop using (name)
- sql: select * from shop natural join (select shop as name, qty from sale) s
- sql: select a.id, b.id as next from sale a join sale b on b.id = a.id + 1 cross join shop where name = 'c'
- sql: select id, name from sale, shop where qty <> 0 and 10 / qty = floors

- sql: select shop, count(*) as n, sum(qty) as q from sale group by shop having count(*) > 1
- sql: select qty % 2 as odd, (qty % 2) * 10 + count(*) as n from sale group by qty % 2
- sql: select coalesce(shop, '?') as place, max(price) as p from sale group by place
- sql: select extract(year from sold) as y, count(*) as n from sale group by 1 order by 2 desc limit 1
- sql: select count(*) as n, sum(qty) as q from sale where id > 99
- sql: select 1 as one from sale having min(id) = 1
- sql: select shop, qty, count(*) as n, grouping(shop, qty) as g from sale group by rollup (shop, qty)
- sql: select a, b, count(*) as n from twin group by cube (a, b)
- sql: select a, b, count(*) as n from twin group by grouping sets ((a), (a, b), ())

- sql: select shop from sale union select name from shop
- sql: select qty from sale union all select price from sale order by 1 desc nulls last limit 3
- sql: select a from twin intersect select qty from sale
- sql: select a, b from twin except select 1, 'x'
- sql: select a, b from twin intersect all select a, b from (select * from twin union all select * from twin) t where a <> 5
- sql: select a, b from twin except all (select 1, 'x' union all select 2, null)
- sql: with big as (select * from sale where qty > 4), sums (k, n) as (select shop, count(*) from big group by shop)
    select id, n from big join sums on k = shop
- sql: with sale as (select id * 2 as id from sale) select max(id) as m from sale

- sql: select name from shop where exists (select 1 from sale where shop = name)
- sql: select name from shop where not exists (select * from sale where shop = name and qty > floors)
- sql: select name from shop where exists (select 1 from sale where id > 99) or floors = 5
- sql: select name, exists (select 1 from sale where qty = floors) as has from shop
- sql: select name, case when exists (select 1 from sale where qty > floors * 3) then 'y' else 'n' end as has from shop
- sql: select id from sale where shop in (select name from shop where floors > 0)
- sql: select id from sale where shop not in (select name from shop)
- sql: select id from sale where qty not in (select floors from shop)
- sql: select id from sale where qty not in (select floors from shop where floors > 99)
- sql: select id from sale where id not in (select o.id from sale o where o.qty = 5)
- sql: select id from sale where qty not in (select floors from shop where name = shop)
- sql: select id, qty in (select floors from shop) as a, qty not in (select floors from shop where floors > 0) as b from sale
- sql: select id from sale where (qty, shop) in (select a, 'a' from twin)
- sql: select id from sale where (qty, shop) not in (select floors, name from shop)
- sql: select id, qty > all (select floors from shop where floors < 5) as a, qty <= any (select floors from shop) as b,
    qty = all (select a from twin where a = 5) as c, qty <> any (select a from twin where a > 99) as d from sale
- sql: select id, (select city from shop where name = shop) as city from sale
- sql: select id from sale where qty > (select min(floors) + 1 from shop)
- sql: select name, (select count(*) from sale where shop = name) as n, (select max(qty) + floors from sale where shop = name) as m from shop
- sql: select name from shop where (select count(*) from sale where shop = name) = 0
- sql: select name from shop where 0 in (select count(*) from sale where shop = name)
- sql: select name, (select sum(qty) from sale where shop = name having count(*) > 2) as s from shop
- sql: select name from shop where exists (select count(*) from sale where shop = name)
- sql: select name, (select count(*) from sale where qty > floors or floors is null) as n from shop
- sql: select name, (select id from sale where shop = name order by price desc nulls last, id limit 1) as best from shop
- sql: select id, (select o.id from sale o where o.sold < s.sold order by o.sold desc, o.id limit 1) as before from sale s
- sql: select name from shop where exists (select 1 from sale where shop = name group by qty having count(*) >= floors)
- sql: select name from shop where exists (select 1 from sale where shop = name and qty in (select a from twin where a > floors))
- sql: select shop from sale group by shop having count(*) > (select floors from shop where name = sale.shop)
- sql: select sum(case when qty in (select a from twin) then 1 else 0 end) as n from sale
- sql: select (select name from shop where floors > 99) as nothing, (select 1) as one

- sql: select id, (select b from twin where a = qty) as b from sale
  fails: several rows
- sql: select id, (select b from twin where a = qty) as b from sale where qty = 5
- sql: select nme from shop
  fails: did you mean "name"
- sql: select * from shops
  fails: did you mean "shop"
- sql: select id from sale a, sale b
  fails: could be a.
- sql: select shop, qty from sale group by shop
  fails: does not group by it
- sql: select name, name from shop
  fails: two columns named
- sql: select a, b from twin union select 1
  fails: 2 and 1 columns
- sql: delete from sale
  fails: needs one SELECT
- sql: select 1; select 2
  fails: room for only one
- sql: with recursive n (i) as (select 1 union all select i + 1 from n) select * from n
  fails: WITH RECURSIVE

- sql: select id, position(shop || ',' in case when qty in (5, 2) then tags else 'b,' end) as at from sale
- sql: select shop, string_agg('x', '/') as marks, max_by(true, qty) as known from sale group by shop
  plain: select shop, string_agg('x', '/'), case when count(qty) > 0 then true end from sale group by shop
  out: [h2, mariadb]
- sql: select id from (select id, cast(null as varchar) as c from sale where id < 3) s
    where not exists (select 1 from shop where split_part(c, 'a', 1) < '')
  plain: values (1), (2)
- steps: "[{pivot: {on: qty, values: {none: 99}, compute: \"string_agg(distinct shop, ',')\"}}]"
  plain: select null
- sql: select sum(qty) filter (where 1 = 0) as a, sum(price) filter (where false) as b, avg(1 + cast(null as integer)) as c from sale
