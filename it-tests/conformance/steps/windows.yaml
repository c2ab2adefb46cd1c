- sql: select id, rank() over (order by shop), dense_rank() over (partition by shop order by qty desc) as d from sale
- sql: select id, row_number() over (partition by shop order by qty nulls first) as n from sale
  plain: select id, row_number() over (partition by shop order by qty nulls first, id) from sale
- sql: select id, rank() over () as r, row_number() over () as n from sale
  plain: select id, 1, id from sale
- sql: select id, percent_rank() over w as p, cume_dist() over w as c from sale window w as (partition by shop order by qty)
- sql: select id, ntile(3) over (order by qty) as n from sale
  plain: select id, ntile(3) over (order by qty, id) from sale
- sql: select id, lag(qty) over (order by id) as a, lead(shop, 2) over (order by id) as b, lag(qty, 0) over (order by id) as c from sale
- sql: select id, lag(qty, 1, -1) over (order by id) as a, lead(price, 3, id) over (partition by shop order by id) as b from sale
- sql: select id, first_value(id) over w as a, last_value(id) over w as b, nth_value(id, 2) over w as c from sale window w as (partition by shop order by qty)
  plain: values (1, 1, 2, 2), (2, 1, 2, 2), (3, 1, 3, 2), (4, 1, 4, 2), (5, 5, 5, null), (6, 5, 6, 6), (7, 7, 7, null), (8, 8, 8, null), (9, 8, 9, 9), (10, 10, 10, null)
- sql: select id, last_value(shop) over (order by id rows between unbounded preceding and unbounded following) as a,
    first_value(qty) over (order by id rows between 1 following and 2 following) as b from sale
- sql: select id, last_value(qty) ignore nulls over (order by id) as filled, lag(qty) ignore nulls over (order by id) as before from sale
  plain: >
    select id, (select qty from sale o where o.id <= s.id and qty is not null order by id desc limit 1),
    (select qty from sale o where o.id < s.id and qty is not null order by id desc limit 1) from sale s
  out: [postgresql, mariadb]
- sql: select id, sum(qty) over (order by qty) as s, count(*) over (order by qty) as n, count(qty) over (partition by shop) as k from sale
- sql: select id, sum(price) over (order by qty rows 1 preceding) as s from sale
  plain: select id, sum(price) over (order by qty, id rows 1 preceding) from sale
- sql: select id, avg(qty) over (partition by shop) as m, avg(price) over (order by id rows between 1 preceding and 1 following) as p from sale
  plain: select id, round(avg(qty) over (partition by shop), 6), round(avg(price) over (order by id rows between 1 preceding and 1 following), 6) from sale
- sql: select id, min(shop) over () as lo, max(shop) over (order by id) as hi, max(sold) over (partition by qty) as d from sale
- sql: select id, bool_or(qty > 5) over (partition by shop) as b, count(*) filter (where qty = 5) over (order by id) as n from sale
- sql: select id, sum(qty) over (order by id rows between 2 following and 3 following) as s from sale
- sql: select id, sum(id) over (order by qty range between 3 preceding and 1 following) as s from sale
  out: [mariadb]
- sql: select id, count(*) over (order by price desc range between 0.5 preceding and current row) as n from sale
  out: [mariadb]
- sql: select id, sum(id) over (order by sold range between interval '3' day preceding and current row) as s from sale
  out: [mariadb]
- sql: select id, sum(id) over (order by qty range between current row and unbounded following) as s from sale
- sql: select id, count(distinct qty) over (partition by shop) as n from sale
  plain: select id, (select count(distinct qty) from sale o where o.shop is not distinct from s.shop) from sale s
  out: [postgresql, mariadb]
- sql: select shop, sum(qty) as total, sum(sum(qty)) over () as grand, rank() over (order by count(*) desc) as r from sale group by shop
- sql: select id from sale qualify row_number() over (partition by shop order by id desc) = 1
  plain: select max(id) from sale group by shop
- sql: select id, sum(10 / qty) over (order by id) as s from sale where qty <> 0
- sql: select id from sale where rank() over (order by id) = 1
  fails: has a window function where none can stand
- sql: select lag(qty) from sale
  fails: with no window
- sql: select lag(qty, id) over (order by id) from sale
  fails: not a constant
- sql: select id, sum(qty) over (order by id rows between unbounded preceding and 1 preceding) as a,
    count(*) over (order by id rows between 1 following and unbounded following) as b from sale
- sql: select id, rank() over (order by coalesce(qty, id, error('no id'))) as r from sale
  plain: select id, rank() over (order by coalesce(qty, id)) from sale
- sql: select id, count(*) over (partition by coalesce(qty, id, error('no id'))) as n from sale
  plain: select id, count(*) over (partition by coalesce(qty, id)) from sale
- sql: select id, lag('a') over (order by id) as a, first_value('b') over (order by id) as b from sale
  plain: select id, case when id > 1 then 'a' end, 'b' from sale
- sql: select id, sum(qty) filter (where false) over (partition by shop) as s from sale
