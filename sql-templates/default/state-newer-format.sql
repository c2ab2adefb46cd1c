select {complaint} as message from {format} having max(version) > {version};
