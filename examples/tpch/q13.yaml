# TPC-H query 13: how many customers have placed each number of orders.
params:
  pattern: {type: text, default: "%special%requests%"}
steps:
  - {id: orders, read: {connection: tpch, table: orders}}
  - {id: customer, read: {connection: tpch, table: customer}}
  - {id: ordinary, from: orders, filter: o_comment not like :pattern}
  - {from: customer, join: {with: ordinary, on: c_custkey = o_custkey, type: left}}
  - id: per_customer
    aggregate: {by: [c_custkey], compute: {c_count: count(o_orderkey)}}
  - aggregate: {by: [c_count], compute: {custdist: count(*)}}
  - write: {connection: tpch, table: customer_distribution, create: true, mode: replace}
