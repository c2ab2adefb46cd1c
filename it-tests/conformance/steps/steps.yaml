- steps: "[{id: r, route: {big: qty > 4, some: qty > 0}}, {from: r.some, select: [id]}]"
  plain: select id from sale where qty > 0
- steps: "[{id: r, route: {big: qty > 4, free: qty = 0}}, {from: r.default, select: [id]}]"
  plain: select id from sale where qty in (-3, 1, 2) or qty is null
- steps: "[{id: r, route: {whole: qty <> 0 and 10 / qty = 2}}, {from: r.default, select: [id]}]"
  plain: select id from sale where qty is distinct from 5

- steps: "[{rank: {by: [shop], order_by: [qty], top: 1}}, {select: [id, rank]}]"
  plain: values (1, 1), (2, 1), (5, 1), (7, 1), (8, 1), (10, 1)
- steps: "[{rank: {by: [shop], order_by: [qty desc], top: 2, as: place}}, {select: [id, place]}]"
  plain: select * from (select id, rank() over (partition by shop order by qty desc) r from sale) s where r <= 2
- steps: "[{rank: {order_by: [shop nulls first]}}, {filter: id > 4}, {select: [id, rank]}]"
  plain: select * from (select id, rank() over (order by shop nulls first) from sale) s where id > 4

- steps: "[{sequence: {as: n, order_by: [shop desc], start: 100, increment: -10}}, {select: [id, n]}]"
  plain: select id, 110 - 10 * row_number() over (order by shop desc, id) from sale
- steps: "[{from: twin, sequence: {as: n}}]"
  plain: select *, row_number() over (order by a, b) from twin
- steps: "[{from: shop, sequence: {as: n, order_by: [name], continue: {connection: dw, table: sale, column: id}}}, {select: [name, n]}]"
  plain: values ('A', 11), ('B', 12), ('a', 13), ('c', 14)

- steps: "[{unpivot: {columns: [qty, {cost: price}], name: measure, value: amount}}, {select: [id, measure, amount]}]"
  plain: select id, 'qty', qty from sale union all select id, 'cost', price from sale
- steps: "[{from: shop, unpivot: {columns: [City]}}]"
  plain: select name, floors, 'City', city from shop
  fails: two columns named "name"
- steps: "[{from: twin, unpivot: {columns: [B]}}]"
  plain: select a, 'B', b from twin

- steps: "[{pivot: {by: [qty], on: shop, values: {lower: a, upper: \"'A'\", none: null}, compute: sum(price)}}]"
  plain: >
    select qty, sum(price) filter (where shop = 'a'), sum(price) filter (where shop = 'A'), sum(price) filter (where shop is null)
    from sale group by qty
- steps: "[{pivot: {on: month(sold), values: {jan: 1, feb: 2, may: 5}, compute: count(*)}}]"
  plain: values (4, 1, 0)
- steps: "[{pivot: {by: [{known: shop is not null}], on: qty, values: {five: 5, two: 2}, compute: sum(10 / qty) + count(*)}}]"
  plain: values (true, 6, 6), (false, 3, null)
- steps: "[{pivot: {on: sold, values: {fifth: 2024-01-05, leap: \"date '2024-02-29'\"}, compute: max(shop)}}]"
  plain: values ('a', 'B')

- steps: "[{unnest: {tag: \"split(tags, ',')\"}}, {select: [id, tag]}]"
  plain: select id, tag from sale, string_to_table(tags, ',') tag
- steps: "[{unnest: {tags: \"split(replace(tags, 'b', 'B'), '.')\"}}, {filter: \"tags in ('A', 'B')\"}, {select: [id, tags]}]"
  plain: values (9, 'B')
- steps: "[{unnest: {tag: \"split(tags, shop)\"}}, {select: [id, tag]}]"
  plain: select id, tag from sale, string_to_table(tags, shop) tag where shop is not null
- steps: "[{unnest: {tag: \"split(tags, '')\"}}, {aggregate: {compute: {n: count(*)}}}]"
  plain: values (8)
- steps: "[{derive: {parts: \"split(tags, ',')\"}}, {unnest: {tag: parts}}, {select: [id, tag]}]"
  out: [h2, mariadb]
  plain: select id, tag from sale, string_to_table(tags, ',') tag

- steps: "[{series: {as: n, start: 1, stop: 10, increment: 3}}]"
  plain: values (1), (4), (7), (10)
- steps: "[{series: {as: n, start: 5, stop: 4, increment: 3}}]"
  plain: select 1 where false
- steps: "[{series: {as: n, start: 2 + 3, stop: 4, increment: 3}}]"
  plain: select 1 where false
- steps: "[{series: {as: n, start: 1, stop: 0.2, increment: -0.25}}]"
  plain: values (1), (0.75), (0.5), (0.25)
- steps: "[{series: {as: n, start: 2147483646, stop: 2147483647}}]"
  plain: values (2147483646), (2147483647)
- steps: "[{series: {as: n, start: 1, stop: 5000}}, {aggregate: {compute: {total: sum(n)}}}]"
  plain: values (12502500)
- steps: "[{series: {as: day, start: 2024-02-27, stop: 2024-03-02, increment: 2}}]"
  plain: values ('2024-02-27'), ('2024-02-29'), ('2024-03-02')
- steps: "[{series: {as: day, start: 2024-01-31, stop: 2024-04-29, increment: \"interval '1' month\"}}]"
  plain: values ('2024-01-31'), ('2024-02-29'), ('2024-03-31')
- steps: "[{series: {as: day, start: 2024-01-15, stop: 2024-01-01, increment: -1 week}}]"
  plain: values ('2024-01-15'), ('2024-01-08'), ('2024-01-01')
- steps: "[{series: {as: at, start: '2024-03-10 00:30:00', stop: '2024-03-10 04:00:00', increment: 2 hours}}, {derive: {at: cast(at as varchar)}}]"
  plain: values ('2024-03-10 00:30:00'), ('2024-03-10 02:30:00')

- steps: "[{derive: {before: lag(qty) over (order by sold), change: qty - before, n: row_number() over (order by sold)}}, {select: [id, change, n]}]"
  plain: select id, qty - lag(qty) over w, row_number() over w from sale window w as (order by sold, id)
- steps: "[{derive: {qty: \"coalesce(qty, 0)\", running: sum(qty) over (partition by shop order by id)}}, {filter: id > 2}, {select: [id, running]}]"
  plain: select * from (select id, sum(coalesce(qty, 0)) over (partition by shop order by id) from sale) s where id > 2
- steps: "[{from: twin, derive: {up: row_number() over (order by a), down: row_number() over (order by a desc)}}, {filter: a = 1}, {select: [up, down]}]"
  plain: values (1, 6), (2, 7), (3, 8)

- steps: "[{from: twin, pivot: {by: [a], on: b, values: [x, {upper: X}], compute: count(*)}}, {select: [a, x, upper]}]"
  plain: select a, count(*) filter (where b = 'x'), count(*) filter (where b = 'X') from twin group by a
- steps: "[{unnest: {n: 'array[qty, price, 1]'}}, {derive: {n: n + 1}}, {select: [id, n]}]"
  plain: select id, n + 1 from sale, unnest(array[qty, price, 1]) n
- steps: "[{from: twin, rank: {order_by: [a], top: 1, as: b}}]"
  fails: two columns named "b"
