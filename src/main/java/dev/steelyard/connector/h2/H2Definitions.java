package dev.steelyard.connector.h2;

import dev.steelyard.catalog.Definition;
import dev.steelyard.catalog.TableName;
import dev.steelyard.connector.jdbc.Row;
import dev.steelyard.connector.jdbc.Session;
import java.util.List;
import java.util.stream.Stream;

/** Reads a table's constraints and indexes, and which of them could be made again exactly. */
final class H2Definitions {
    private static final String INDEXES = """
            SELECT I.INDEX_NAME AS NAME, 'INDEX' AS KIND, I.REMARKS,
              LISTAGG(QUOTE_IDENT(C.COLUMN_NAME) || COALESCE(' ' || C.ORDERING_SPECIFICATION, '')
                || COALESCE(' NULLS ' || C.NULL_ORDERING, ''), ', ') WITHIN GROUP (ORDER BY C.ORDINAL_POSITION) AS SPELLED,
              ARRAY_AGG(C.COLUMN_NAME ORDER BY C.ORDINAL_POSITION) AS USED,
              CASE
                WHEN I.INDEX_TYPE_NAME <> 'INDEX' THEN 'it is not a plain index'
                WHEN I.INDEX_NAME IN (SELECT K.INDEX_NAME FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS K
                  WHERE K.TABLE_SCHEMA = ?1 AND K.TABLE_NAME = ?2) THEN 'a foreign key depends on it'
              END AS OBSTACLE
            FROM INFORMATION_SCHEMA.INDEXES I JOIN INFORMATION_SCHEMA.INDEX_COLUMNS C ON C.INDEX_NAME = I.INDEX_NAME
            WHERE I.TABLE_SCHEMA = ?1 AND I.TABLE_NAME = ?2 AND C.TABLE_SCHEMA = ?1 AND C.TABLE_NAME = ?2
              AND NOT I.IS_GENERATED
            GROUP BY I.INDEX_NAME, I.INDEX_TYPE_NAME, I.REMARKS ORDER BY 1
            """;

    private static final String CONSTRAINTS = """
            SELECT T.CONSTRAINT_NAME AS NAME, T.REMARKS, K.CHECK_CLAUSE AS SPELLED,
              CASE T.CONSTRAINT_TYPE WHEN 'CHECK' THEN 'CHECK' WHEN 'FOREIGN KEY' THEN 'FOREIGN_KEY' ELSE 'INDEX' END AS KIND,
              CASE
                WHEN T.CONSTRAINT_TYPE <> 'CHECK' THEN 'H2 might give its index another name'
                WHEN K.CHECK_CLAUSE LIKE '%SELECT%' THEN 'it reads other rows'
              END AS OBSTACLE
            FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS T LEFT JOIN INFORMATION_SCHEMA.CHECK_CONSTRAINTS K
              ON K.CONSTRAINT_SCHEMA = T.CONSTRAINT_SCHEMA AND K.CONSTRAINT_NAME = T.CONSTRAINT_NAME
            WHERE T.TABLE_SCHEMA = ?1 AND T.TABLE_NAME = ?2 ORDER BY 1
            """;

    private H2Definitions() {}

    static List<Definition> read(Session session, TableName table, boolean mayAlter) {
        return Stream.of(INDEXES, CONSTRAINTS)
                .flatMap(sql -> session.query(sql, String.valueOf(table.schema()), table.name()).stream())
                .map(row -> definition(row, mayAlter))
                .toList();
    }

    private static Definition definition(Row row, boolean mayAlter) {
        return new Definition(
                row.text("name"),
                Definition.Kind.valueOf(row.text("kind")),
                row.text("spelled"),
                row.texts("used"),
                row.textOrNull("remarks"),
                null,
                false,
                mayAlter ? row.textOrNull("obstacle") : "the user does not own its schema");
    }
}
