# TPC-H query 10: the twenty customers who returned the most in a quarter.
params:
  since: {type: date, default: 1993-10-01}
steps:
  - id: nation
    read: {connection: tpch, table: nation}
  - id: customer
    read: {connection: tpch, table: customer}
  - id: lineitem
    read: {connection: tpch, table: lineitem}
  - id: returned
    filter: l_returnflag = 'R'
  - id: orders
    read: {connection: tpch, table: orders}
  - id: in_quarter
    filter: o_orderdate >= :since and o_orderdate < :since + interval '3' month
  - id: with_lines
    join: {with: returned, on: o_orderkey = l_orderkey}
  - id: per_customer
    aggregate:
      by: [{c_custkey: o_custkey}]
      compute:
        revenue: sum(l_extendedprice * (1 - l_discount))
  - id: top_twenty
    sort: {by: [revenue desc], limit: 20}
  - id: with_customer
    lookup:
      with: customer
      using: [c_custkey]
      fetch: [c_name, c_acctbal, c_nationkey, c_address, c_phone, c_comment]
  - id: with_nation
    lookup: {with: nation, on: c_nationkey = n_nationkey, fetch: [n_name]}
  - select: [c_custkey, c_name, revenue, c_acctbal, n_name, c_address, c_phone, c_comment]
  - write: {connection: tpch, table: returned_items, create: true, mode: replace}
