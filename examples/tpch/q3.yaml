# TPC-H query 3: the ten most valuable orders that are not yet shipped.
params:
  segment: {type: text, default: BUILDING}
  day: {type: date, default: 1995-03-15}
steps:
  - id: customer
    read: {connection: tpch, table: customer}
  - id: in_segment
    filter: c_mktsegment = :segment
  - id: lineitem
    read: {connection: tpch, table: lineitem}
  - id: unshipped
    filter: l_shipdate > :day
  - id: orders
    read: {connection: tpch, table: orders}
  - id: placed
    filter: o_orderdate < :day
  - id: with_customer
    join: {with: in_segment, on: o_custkey = c_custkey}
  - id: with_lines
    join: {with: unshipped, on: o_orderkey = l_orderkey}
  - id: per_order
    aggregate:
      by: [l_orderkey, o_orderdate, o_shippriority]
      compute:
        revenue: sum(l_extendedprice * (1 - l_discount))
  - id: top_ten
    sort: {by: [revenue desc, o_orderdate], limit: 10}
  - select: [l_orderkey, revenue, o_orderdate, o_shippriority]
  - write: {connection: tpch, table: shipping_priority, create: true, mode: replace}
