set foreign_key_checks = @steelyard_foreign_key_checks;
