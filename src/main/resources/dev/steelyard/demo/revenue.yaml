# One month's revenue by market segment. Sales are in the shop, and customers are in the warehouse.
# This file is yours to edit: the demo writes it again only if you delete it.
params:
  month: {type: date, default: 1997-03-01}     # set it with -p month=1997-04-01

steps:
  - id: customers
    read: {connection: warehouse, table: customer}
  - id: lines
    read: {connection: shop, table: lineitem}

  # A step takes the rows of the one above it.
  - id: orders
    read: {connection: shop, table: orders}
  - id: in_month
    filter: o_orderdate >= :month and o_orderdate < :month + interval '1' month
  - id: sold
    join: {with: lines, on: o_orderkey = lines.l_orderkey}
  - id: per_customer
    # at: engine                               # pins a step; explain shows what follows from it
    aggregate:
      by: [o_custkey]
      compute:
        net: sum(l_extendedprice * (1 - l_discount))
  - id: with_segment
    lookup: {with: customers, on: o_custkey = customers.c_custkey, fetch: [{segment: c_mktsegment}]}
  - id: per_segment
    aggregate:
      by: [segment]
      compute:
        buyers: count(*)
        revenue: sum(net)
  - id: load
    write: {connection: warehouse, table: segment_revenue, create: true, mode: replace}
