select signal('45000', message) from (
{message}
) found;
