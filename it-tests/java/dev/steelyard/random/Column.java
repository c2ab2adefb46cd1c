package dev.steelyard.random;

/** A column, with one of the grammar's types. No two columns that can meet have the same name. */
record Column(String name, String type) {
    @Override
    public String toString() {
        return name;
    }
}
