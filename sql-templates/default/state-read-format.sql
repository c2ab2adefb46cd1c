select cast(max(version) as varchar) from {format};
