# TPC-H query 22: the customers of some countries who have a high balance and no orders.
steps:
  - {id: orders, read: {connection: tpch, table: orders}}
  - {id: customer, read: {connection: tpch, table: customer}}
  - derive:
      cntrycode: left(c_phone, 2)
  - filter: cntrycode in ('13', '17', '18', '23', '29', '30', '31')
  - derive:
      usual: avg(c_acctbal) filter (where c_acctbal > 0) over ()
  - filter: c_acctbal > usual
  - join: {with: orders, on: c_custkey = o_custkey, type: anti}
  - aggregate: {by: [cntrycode], compute: {numcust: count(*), totacctbal: sum(c_acctbal)}}
  - write: {connection: tpch, table: sales_opportunity, create: true, mode: replace}
