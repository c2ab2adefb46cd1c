-- The range that partition_every gives to {value}: its period, less what other partitions cover. NULL if it needs none.
(select gap
  from unnest(
    tstzmultirange(tstzrange(date_trunc({period}, {value}), date_trunc({period}, {value}) + ('1 ' || {period})::interval))
    - {taken}) gap
  where gap @> {value});
