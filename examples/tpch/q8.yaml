# TPC-H query 8: one nation's share of a region's market for a type of part, by year.
params:
  nation: {type: text, default: BRAZIL}
  region: {type: text, default: AMERICA}
  type: {type: text, default: ECONOMY ANODIZED STEEL}
steps:
  - {id: region, read: {connection: tpch, table: region}}
  - {id: nation, read: {connection: tpch, table: nation}}
  - {id: supplier, read: {connection: tpch, table: supplier}}
  - {id: customer, read: {connection: tpch, table: customer}}
  - {id: orders, read: {connection: tpch, table: orders}}
  - {id: part, read: {connection: tpch, table: part}}
  - {id: lineitem, read: {connection: tpch, table: lineitem}}
  - id: shares
    sql: |
      with sales as (
        select year(o.o_orderdate) as o_year, l.l_extendedprice * (1 - l.l_discount) as volume, origin.n_name
        from lineitem l
        join part p on p.p_partkey = l.l_partkey
        join orders o on o.o_orderkey = l.l_orderkey
        join customer c on c.c_custkey = o.o_custkey
        join nation home on home.n_nationkey = c.c_nationkey
        join region r on r.r_regionkey = home.n_regionkey
        join supplier s on s.s_suppkey = l.l_suppkey
        join nation origin on origin.n_nationkey = s.s_nationkey
        where p.p_type = :type and r.r_name = :region and o.o_orderdate between '1995-01-01' and '1996-12-31'
      )
      select o_year, sum(iif(n_name = :nation, volume, 0)) / sum(volume) as mkt_share
      from sales
      group by o_year
  - write: {connection: tpch, table: market_share, create: true, mode: replace}
