"""What the benchmarks share: real servers, a counting proxy and a closed network."""
