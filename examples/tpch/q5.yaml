# TPC-H query 5: a year's revenue where the customer and the supplier are of one nation.
params:
  region: {type: text, default: ASIA}
  since: {type: date, default: 1994-01-01}
steps:
  - id: region
    read: {connection: tpch, table: region}
  - id: nation
    read: {connection: tpch, table: nation}
  - id: supplier
    read: {connection: tpch, table: supplier}
  - id: customer
    read: {connection: tpch, table: customer}
  - id: lineitem
    read: {connection: tpch, table: lineitem}
  - id: orders
    read: {connection: tpch, table: orders}
  - id: in_year
    filter: o_orderdate >= :since and o_orderdate < :since + interval '1' year
  - id: with_customer
    join: {with: customer, on: o_custkey = c_custkey}
  - id: with_nation
    join: {with: nation, on: c_nationkey = n_nationkey}
  - id: with_region
    join: {with: region, on: n_regionkey = r_regionkey}
  - id: in_region
    filter: r_name = :region
  - id: with_lines
    join: {with: lineitem, on: o_orderkey = l_orderkey}
  - id: supplied_locally
    join: {with: supplier, on: l_suppkey = s_suppkey and c_nationkey = s_nationkey}
  - id: per_nation
    aggregate:
      by: [n_name]
      compute:
        revenue: sum(l_extendedprice * (1 - l_discount))
  - write: {connection: tpch, table: local_supplier_volume, create: true, mode: replace}
