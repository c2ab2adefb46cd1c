# A database with the TPC-H tables. Each flow writes its answer to a table beside them.
tpch:
  url: ${TPCH_URL}
  user: ${TPCH_USER:-postgres}
  password: ${TPCH_PASSWORD:-}
