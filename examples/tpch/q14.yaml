# TPC-H query 14: the percentage of a month's revenue that came from promotions.
params:
  month: {type: date, default: 1995-09-01}
steps:
  - {id: part, read: {connection: tpch, table: part}}
  - {id: lineitem, read: {connection: tpch, table: lineitem}}
  - filter: l_shipdate >= :month and l_shipdate < :month + interval '1' month
  - lookup: {with: part, on: l_partkey = p_partkey, fetch: [p_type], missing: drop}
  - derive:
      revenue: l_extendedprice * (1 - l_discount)
  - aggregate:
      compute:
        promo_revenue: 100 * sum(revenue) filter (where p_type like 'PROMO%') / sum(revenue)
  - write: {connection: tpch, table: promotion_effect, create: true, mode: replace}
