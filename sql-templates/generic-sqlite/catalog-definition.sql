select sql as definition from sqlite_master where type = 'table' and name = {table_name};
