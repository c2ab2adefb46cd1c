# TPC-H query 21: a nation's suppliers who alone were late in an order that had others.
params:
  nation: {type: text, default: SAUDI ARABIA}
steps:
  - {id: nation, read: {connection: tpch, table: nation}}
  - {id: supplier, read: {connection: tpch, table: supplier}}
  - {id: orders, read: {connection: tpch, table: orders}}
  - {id: lineitem, read: {connection: tpch, table: lineitem}}
  - {id: late, filter: l_receiptdate > l_commitdate}
  - join: {with: supplier, on: l_suppkey = s_suppkey}
  - join: {with: nation, on: s_nationkey = n_nationkey and n_name = :nation}
  - join: {with: orders, on: "l_orderkey = o_orderkey and o_orderstatus = 'F'"}
  - id: not_alone
    join: {with: lineitem, type: semi, on: l_orderkey = lineitem.l_orderkey and l_suppkey <> lineitem.l_suppkey}
  - id: only_one_late
    join: {with: late, type: anti, on: l_orderkey = late.l_orderkey and l_suppkey <> late.l_suppkey}
  - aggregate: {by: [s_name], compute: {numwait: count(*)}}
  - sort: {by: [numwait desc, s_name], limit: 100}
  - write: {connection: tpch, table: waiting_suppliers, create: true, mode: replace}
