# TPC-H query 18: the largest orders and their customers.
params:
  quantity: {type: integer, default: 300}
steps:
  - {id: customer, read: {connection: tpch, table: customer}}
  - {id: orders, read: {connection: tpch, table: orders}}
  - {id: lineitem, read: {connection: tpch, table: lineitem}}
  - id: per_order
    aggregate: {by: [l_orderkey], compute: {quantity: sum(l_quantity)}}
  - {id: large, filter: quantity > :quantity}
  - join: {with: orders, on: l_orderkey = o_orderkey}
  - join: {with: customer, on: o_custkey = c_custkey}
  - select: [c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, quantity]
  - sort: {by: [o_totalprice desc, o_orderdate], limit: 100}
  - write: {connection: tpch, table: large_orders, create: true, mode: replace}
