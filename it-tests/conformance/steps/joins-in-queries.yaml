- sql: select name, id from shop join sale s on shop = name and sold = (select max(sold) from sale x where x.shop = name)
- sql: select name, id from shop left join sale on id = (select min(x.id) from sale x where x.shop = name)
- sql: select name, id from shop left join sale on shop = name and id in (select max(id) from sale group by shop)
- sql: >
    select name, id from shop right join sale on shop = name and exists (select 1 from twin where a = floors)
    and qty not in (select a from twin where a < 5)
- sql: select name, id from shop join sale on shop = name and exists (select 1 from twin where a = floors and a < qty)
- sql: select name, id from shop left join sale on exists (select 1 from twin where a = floors and a < qty)
  fails: reads both sides
- sql: select name from shop where exists (select 1 from sale join twin on a = qty and shop = name)
- sql: select name, (select count(*) from sale join twin on a = qty and shop = name left join shop t on t.floors = a) as n from shop

- sql: select name, x.id from shop left join lateral (select id from sale where shop = name order by id desc limit 2) x on true
- sql: select name, x.* from shop, lateral (select id, qty + floors from sale where shop = name and qty > floors) x (id, n)
- sql: select name, n, q from shop cross join lateral (select count(*) as n, sum(qty) as q from sale where shop = name) x
- sql: select name, n from shop left join lateral (select count(*) as n from sale where shop = name) x on n < 3
- sql: select name, id, one from shop left join lateral (select id, 1 as one from sale where qty < floors) x on id > 5
- sql: select id, twice from sale, lateral (select qty * 2 as twice) x where twice > 4

- sql: select id, (shop, qty) in (('a', 5), ('B', 0)) as i, (shop, qty) <> ('a', 5) as n from sale
- steps: >-
    [{id: r, route: {big: qty > 4, small: qty < 3}},
    {from: r.big, join: {with: r.small, type: semi, on: r.big.shop = r.small.shop or big.id = small.qty}}, {select: [id]}]
  plain: select id from sale b where qty > 4 and exists (select 1 from sale s where qty < 3 and (b.shop = s.shop or b.id = s.qty))
- steps: "[{id: r, route: {big: qty > 4}}, {sql: 'select r.big.id, big.qty from r.big'}]"
  plain: select id, qty from sale where qty > 4
