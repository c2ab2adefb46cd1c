select cast(max(version) as char) from {format};
