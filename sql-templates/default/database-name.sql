select cast(current_catalog as varchar);
