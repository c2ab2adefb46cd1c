package dev.steelyard.it;

import java.util.Arrays;

/** What the connections src and dw reach. */
public enum Layout {
    SAME("same", Product.POSTGRESQL, Product.POSTGRESQL),
    SPLIT("split", Product.POSTGRESQL, Product.POSTGRESQL),
    H2_SAME("h2-same", Product.H2, Product.H2),
    H2_SPLIT("h2-split", Product.H2, Product.H2),
    POSTGRESQL_TO_H2("pg-h2", Product.POSTGRESQL, Product.H2),
    H2_TO_POSTGRESQL("h2-pg", Product.H2, Product.POSTGRESQL),
    MARIADB_SAME("maria-same", Product.MARIADB, Product.MARIADB),
    MARIADB_SPLIT("maria-split", Product.MARIADB, Product.MARIADB),
    POSTGRESQL_TO_MARIADB("pg-maria", Product.POSTGRESQL, Product.MARIADB),
    MARIADB_TO_POSTGRESQL("maria-pg", Product.MARIADB, Product.POSTGRESQL);

    private final String label;
    private final Product source;
    private final Product target;

    Layout(String label, Product source, Product target) {
        this.label = label;
        this.source = source;
        this.target = target;
    }

    static Layout labelled(String label) {
        return Arrays.stream(values())
                .filter(layout -> layout.label.equals(label))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("there is no layout " + label));
    }

    public String label() {
        return label;
    }

    public Product source() {
        return source;
    }

    public Product target() {
        return target;
    }

    public boolean isOneDatabase() {
        return this == SAME || this == H2_SAME || this == MARIADB_SAME;
    }
}
