drop temporary table {stage};
