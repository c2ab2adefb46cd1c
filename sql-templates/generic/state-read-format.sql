select max(version) from {format};
