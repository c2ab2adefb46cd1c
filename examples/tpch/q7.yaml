# TPC-H query 7: the trade between two nations in each direction and year.
params:
  one: {type: text, default: FRANCE}
  other: {type: text, default: GERMANY}
steps:
  - {id: nation, read: {connection: tpch, table: nation}}
  - {id: supplier, read: {connection: tpch, table: supplier}}
  - {id: customer, read: {connection: tpch, table: customer}}
  - {id: orders, read: {connection: tpch, table: orders}}
  - {id: lineitem, read: {connection: tpch, table: lineitem}}
  - {id: pair, from: nation, filter: "n_name in (:one, :other)"}
  - id: sellers
    from: supplier
    lookup: {with: pair, on: s_nationkey = n_nationkey, fetch: [{supp_nation: n_name}], missing: drop}
  - id: buyers
    from: customer
    lookup: {with: pair, on: c_nationkey = n_nationkey, fetch: [{cust_nation: n_name}], missing: drop}
  - id: shipped
    from: lineitem
    filter: l_shipdate between date '1995-01-01' and date '1996-12-31'
  - join: {with: sellers, on: l_suppkey = s_suppkey}
  - join: {with: orders, on: l_orderkey = o_orderkey}
  - join: {with: buyers, on: o_custkey = c_custkey and supp_nation <> cust_nation}
  - aggregate:
      by: [supp_nation, cust_nation, {l_year: year(l_shipdate)}]
      compute:
        revenue: sum(l_extendedprice * (1 - l_discount))
  - write: {connection: tpch, table: volume_shipping, create: true, mode: replace}
