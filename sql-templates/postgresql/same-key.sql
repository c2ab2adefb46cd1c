-- Arrays compare their NULLs as equal, and can be hashed and sorted. IS NOT DISTINCT FROM would force a nested loop.
array[cast({left} as {type})] = array[cast({right} as {type})];
