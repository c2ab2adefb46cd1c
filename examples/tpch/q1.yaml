# TPC-H query 1: what has been billed, shipped and returned.
params:
  cutoff: {type: date, default: 1998-09-02}
steps:
  - id: lineitem
    read: {connection: tpch, table: lineitem}
  - id: shipped
    filter: l_shipdate <= :cutoff
  - id: priced
    derive:
      disc_price: l_extendedprice * (1 - l_discount)
      charge: disc_price * (1 + l_tax)
  - id: summary
    aggregate:
      by: [l_returnflag, l_linestatus]
      compute:
        sum_qty: sum(l_quantity)
        sum_base_price: sum(l_extendedprice)
        sum_disc_price: sum(disc_price)
        sum_charge: sum(charge)
        avg_qty: avg(l_quantity)
        avg_price: avg(l_extendedprice)
        avg_disc: avg(l_discount)
        count_order: count(*)
  - write: {connection: tpch, table: pricing_summary, create: true, mode: replace}
