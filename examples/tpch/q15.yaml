# TPC-H query 15: the suppliers with a quarter's highest revenue.
params:
  start: {type: date, default: 1996-01-01}
steps:
  - {id: supplier, read: {connection: tpch, table: supplier}}
  - {id: lineitem, read: {connection: tpch, table: lineitem}}
  - filter: l_shipdate >= :start and l_shipdate < :start + interval '3' month
  - id: per_supplier
    aggregate:
      by: [{s_suppkey: l_suppkey}]
      compute:
        total_revenue: sum(l_extendedprice * (1 - l_discount))
  - rank: {order_by: [total_revenue desc], top: 1}
  - join: {with: supplier, using: [s_suppkey]}
  - select: [s_suppkey, s_name, s_address, s_phone, total_revenue]
  - write: {connection: tpch, table: top_supplier, create: true, mode: replace}
