-- Long texts do not fit one key together, but each has an index on its beginning.
begin not atomic
  declare exit handler for 1070, 1071, 1170 alter table {stage} {each_column};
  alter table {stage} add index ({columns});
end;
