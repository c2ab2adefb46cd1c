# Two databases in memory, made anew for each command. Point the urls at your own to keep the rows.
shop:
  url: jdbc:h2:mem:shop
  init_sql: runscript from 'shop.sql'
dw:
  url: jdbc:h2:mem:warehouse
  init_sql: runscript from 'warehouse.sql'
