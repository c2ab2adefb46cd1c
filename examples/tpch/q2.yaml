# TPC-H query 2: the cheapest suppliers of each part of one size and type in a region.
params:
  size: {type: integer, default: 15}
  type: {type: text, default: BRASS}
  region: {type: text, default: EUROPE}
steps:
  - {id: region, read: {connection: tpch, table: region}}
  - {id: nation, read: {connection: tpch, table: nation}}
  - {id: supplier, read: {connection: tpch, table: supplier}}
  - {id: part, read: {connection: tpch, table: part}}
  - {id: partsupp, read: {connection: tpch, table: partsupp}}
  - {id: in_region, from: region, filter: r_name = :region}
  - {id: wanted, from: part, filter: "p_size = :size and ends_with(p_type, :type)"}
  - {from: partsupp, join: {with: wanted, on: ps_partkey = p_partkey}}
  - join: {with: supplier, on: ps_suppkey = s_suppkey}
  - join: {with: nation, on: s_nationkey = n_nationkey}
  - id: offers
    join: {with: in_region, on: n_regionkey = r_regionkey}
  - id: cheapest
    rank: {by: [p_partkey], order_by: [ps_supplycost], top: 1}
  - select: [s_acctbal, s_name, n_name, p_partkey, p_mfgr, s_address, s_phone, s_comment]
  - sort: {by: [s_acctbal desc, n_name, s_name, p_partkey], limit: 100}
  - write: {connection: tpch, table: minimum_cost_supplier, create: true, mode: replace}
