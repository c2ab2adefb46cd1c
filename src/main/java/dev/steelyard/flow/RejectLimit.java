package dev.steelyard.flow;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The most rows that a step may reject: a count, or a percentage of its input. */
public record RejectLimit(BigDecimal amount, boolean percent) {
    private static final Pattern FORM = Pattern.compile("(\\d{1,18})|(\\d{1,3}(?:\\.\\d+)?) *%");

    static Optional<RejectLimit> read(Value value) {
        Matcher form = FORM.matcher(value.text().value());
        if (!form.matches()) {
            value.refuse("a count or a percentage", "write it like 100 or 0.5%");
            return Optional.empty();
        }
        boolean percent = form.group(1) == null;
        return Optional.of(new RejectLimit(new BigDecimal(form.group(percent ? 2 : 1)), percent));
    }

    @Override
    public String toString() {
        return amount.toPlainString() + (percent ? "%" : "");
    }
}
