# TPC-H query 11: the parts that hold a notable share of the value of a nation's stock.
params:
  nation: {type: text, default: GERMANY}
  share: {type: 'decimal(11,10)', default: 0.0001}
steps:
  - {id: nation, read: {connection: tpch, table: nation}}
  - {id: supplier, read: {connection: tpch, table: supplier}}
  - {id: partsupp, read: {connection: tpch, table: partsupp}}
  - join: {with: supplier, on: ps_suppkey = s_suppkey}
  - join: {with: nation, on: s_nationkey = n_nationkey and n_name = :nation}
  - id: per_part
    aggregate:
      by: [ps_partkey]
      compute:
        stock_value: sum(ps_supplycost * ps_availqty)
  - derive:
      total: sum(stock_value) over ()
  - filter: stock_value > total * :share
  - drop: [total]
  - write: {connection: tpch, table: important_stock, create: true, mode: replace}
