set @steelyard_foreign_key_checks = @@foreign_key_checks, foreign_key_checks = 0;
