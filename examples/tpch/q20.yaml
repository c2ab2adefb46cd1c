# TPC-H query 20: a nation's suppliers who hold more than half a year's sales of some part.
params:
  color: {type: text, default: forest}
  start: {type: date, default: 1994-01-01}
  nation: {type: text, default: CANADA}
steps:
  - {id: nation, read: {connection: tpch, table: nation}}
  - {id: supplier, read: {connection: tpch, table: supplier}}
  - {id: part, read: {connection: tpch, table: part}}
  - {id: partsupp, read: {connection: tpch, table: partsupp}}
  - {id: lineitem, read: {connection: tpch, table: lineitem}}
  - id: overstocked
    sql: |
      select ps_suppkey
      from partsupp
      where exists (select 1 from part where p_partkey = ps_partkey and starts_with(p_name, :color))
        and ps_availqty > (
          select sum(l_quantity) / 2
          from lineitem
          where l_partkey = ps_partkey and l_suppkey = ps_suppkey
            and l_shipdate >= :start and l_shipdate < :start + interval '1' year)
  - {from: supplier, join: {with: nation, on: s_nationkey = n_nationkey and n_name = :nation}}
  - join: {with: overstocked, on: s_suppkey = ps_suppkey, type: semi}
  - select: [s_name, s_address]
  - write: {connection: tpch, table: promotion_candidates, create: true, mode: replace}
