select error(message) from (
{message}
);
