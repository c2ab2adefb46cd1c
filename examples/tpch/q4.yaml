# TPC-H query 4: a quarter's orders with a late line, by priority.
params:
  start: {type: date, default: 1993-07-01}
steps:
  - {id: lineitem, read: {connection: tpch, table: lineitem}}
  - {id: orders, read: {connection: tpch, table: orders}}
  - {id: late, from: lineitem, filter: l_commitdate < l_receiptdate}
  - id: in_quarter
    from: orders
    filter: o_orderdate >= :start and o_orderdate < :start + interval '3' month
  - join: {with: late, on: o_orderkey = l_orderkey, type: semi}
  - aggregate: {by: [o_orderpriority], compute: {order_count: count(*)}}
  - write: {connection: tpch, table: order_priority, create: true, mode: replace}
