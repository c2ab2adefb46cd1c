# TPC-H query 12: whether cheap shipping makes urgent orders late.
params:
  since: {type: date, default: 1994-01-01}
steps:
  - id: orders
    read: {connection: tpch, table: orders}
  - id: lineitem
    read: {connection: tpch, table: lineitem}
  - id: late
    filter: >
      l_shipmode in ('MAIL', 'SHIP') and l_shipdate < l_commitdate and l_commitdate < l_receiptdate
      and l_receiptdate >= :since and l_receiptdate < :since + interval '1' year
  - id: with_priority
    lookup: {with: orders, on: l_orderkey = o_orderkey, fetch: [o_orderpriority], missing: drop}
  - id: classified
    derive:
      urgent: o_orderpriority in ('1-URGENT', '2-HIGH')
  - id: per_mode
    aggregate:
      by: [l_shipmode]
      compute:
        high_line_count: sum(case when urgent then 1 else 0 end)
        low_line_count: sum(case when urgent then 0 else 1 end)
  - write: {connection: tpch, table: shipping_modes, create: true, mode: replace}
