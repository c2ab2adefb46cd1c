-- Runs the {statements} that make the tables with these {names}.
{statements};
