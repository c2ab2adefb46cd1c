analyze {stage};
