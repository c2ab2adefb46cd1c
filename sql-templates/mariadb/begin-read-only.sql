set session transaction isolation level repeatable read;
start transaction read only, with consistent snapshot;
