create table if not exists {target} ({columns}) engine = InnoDB;
