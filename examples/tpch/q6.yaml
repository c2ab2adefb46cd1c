# TPC-H query 6: the revenue that dropping some discounts would have added.
params:
  since: {type: date, default: 1994-01-01}
steps:
  - id: lineitem
    read: {connection: tpch, table: lineitem}
  - id: discounted
    filter: >
      l_shipdate >= :since and l_shipdate < :since + interval '1' year
      and l_discount between 0.05 and 0.07 and l_quantity < 24
  - id: total
    aggregate:
      compute:
        revenue: sum(l_extendedprice * l_discount)
  - write: {connection: tpch, table: revenue_change, create: true, mode: replace}
