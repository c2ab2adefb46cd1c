# TPC-H query 17: the yearly revenue from unusually small orders of some parts.
params:
  brand: {type: text, default: "Brand#23"}
  container: {type: text, default: MED BOX}
steps:
  - {id: part, read: {connection: tpch, table: part}}
  - {id: lineitem, read: {connection: tpch, table: lineitem}}
  - {id: wanted, from: part, filter: p_brand = :brand and p_container = :container}
  - {from: lineitem, join: {with: wanted, on: l_partkey = p_partkey, type: semi}}
  - derive:
      usual: avg(l_quantity) over (partition by l_partkey)
  - filter: l_quantity < 0.2 * usual
  - aggregate: {compute: {avg_yearly: sum(l_extendedprice) / 7}}
  - write: {connection: tpch, table: small_order_revenue, create: true, mode: replace}
