select {complaint} as message from {format} where version > {version};
