# TPC-H query 9: the profit on parts of one colour, by nation and year.
params:
  color: {type: text, default: green}
steps:
  - {id: nation, read: {connection: tpch, table: nation}}
  - {id: supplier, read: {connection: tpch, table: supplier}}
  - {id: orders, read: {connection: tpch, table: orders}}
  - {id: partsupp, read: {connection: tpch, table: partsupp}}
  - {id: part, read: {connection: tpch, table: part}}
  - {id: lineitem, read: {connection: tpch, table: lineitem}}
  - {id: colored, from: part, filter: "p_name like '%' || :color || '%'"}
  - {from: lineitem, join: {with: colored, on: l_partkey = p_partkey, type: semi}}
  - lookup: {with: partsupp, on: l_partkey = ps_partkey and l_suppkey = ps_suppkey, fetch: [ps_supplycost], missing: drop}
  - lookup: {with: orders, on: l_orderkey = o_orderkey, fetch: [o_orderdate], missing: drop}
  - lookup: {with: supplier, on: l_suppkey = s_suppkey, fetch: [s_nationkey], missing: drop}
  - lookup: {with: nation, on: s_nationkey = n_nationkey, fetch: [{nation: n_name}], missing: drop}
  - aggregate:
      by: [nation, {o_year: year(o_orderdate)}]
      compute:
        sum_profit: sum(l_extendedprice * (1 - l_discount) - ps_supplycost * l_quantity)
  - write: {connection: tpch, table: product_profit, create: true, mode: replace}
