package dev.steelyard.connector.mariadb;

import dev.steelyard.dialect.SqlText;
import java.util.ArrayList;
import java.util.List;

/** Finds the names in SQL that the server has written, which quotes them all. */
final class QuotedNames {
    private QuotedNames() {}

    /** A doubled quote within a name ends one token and starts the next. */
    static List<String> in(String sql) {
        List<String> names = new ArrayList<>();
        for (SqlText.Token token : SqlText.tokens(sql)) {
            String text = token.text();
            if (text.length() > 1 && text.matches("(?s)[`\"].*")) {
                String name = text.substring(1, text.length() - 1);
                boolean continues = token.start() > 0 && sql.charAt(token.start() - 1) == text.charAt(0);
                names.add(continues ? names.remove(names.size() - 1) + text.charAt(0) + name : name);
            }
        }
        return names;
    }
}
