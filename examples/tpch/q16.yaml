# TPC-H query 16: how many suppliers with no complaints offer each kind of part.
params:
  brand: {type: text, default: "Brand#45"}
  type: {type: text, default: MEDIUM POLISHED}
steps:
  - {id: supplier, read: {connection: tpch, table: supplier}}
  - {id: part, read: {connection: tpch, table: part}}
  - {id: partsupp, read: {connection: tpch, table: partsupp}}
  - {id: blamed, from: supplier, filter: "s_comment like '%Customer%Complaints%'"}
  - id: wanted
    from: part
    filter: p_brand <> :brand and not starts_with(p_type, :type) and p_size in (3, 9, 14, 19, 23, 36, 45, 49)
  - {from: partsupp, join: {with: blamed, on: ps_suppkey = s_suppkey, type: anti}}
  - join: {with: wanted, on: ps_partkey = p_partkey}
  - aggregate: {by: [p_brand, p_type, p_size], compute: {supplier_cnt: count(distinct ps_suppkey)}}
  - write: {connection: tpch, table: part_suppliers, create: true, mode: replace}
