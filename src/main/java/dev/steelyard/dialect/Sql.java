package dev.steelyard.dialect;

import java.util.regex.Pattern;

/** The text of an expression, and how tightly it binds, which decides where it needs parentheses. */
public record Sql(String text, Binding binding) {
    private static final Pattern QUOTED = Pattern.compile("'[^']*'|\"[^\"]*\"");
    private static final Pattern INNERMOST =
            Pattern.compile("\\([^()]*\\)|\\{[^{}]*}|\\bcase\\b(?:(?!\\bcase\\b).)*?\\bend\\b");
    private static final Pattern CONNECTIVE = Pattern.compile(" (and|or) ");

    public enum Binding {
        ATOM,
        OPERATOR,
        CONNECTIVE
    }

    public static Sql atom(String text) {
        return new Sql(text, Binding.ATOM);
    }

    /** Judges a dialect's spelling by what is left outside its quotes, parentheses, holes and CASEs. */
    static Binding bindingOf(String spelling) {
        String outer = QUOTED.matcher(spelling).replaceAll("x");
        for (String before = ""; !before.equals(outer); ) {
            before = outer;
            outer = INNERMOST.matcher(outer).replaceAll("x");
        }
        if (CONNECTIVE.matcher(outer).find()) {
            return Binding.CONNECTIVE;
        }
        return outer.matches("[\\w.]+") ? Binding.ATOM : Binding.OPERATOR;
    }

    /** The text, in parentheses unless it binds at least as tightly as this. */
    public String within(Binding loosest) {
        return binding.compareTo(loosest) <= 0 ? text : "(" + text + ")";
    }
}
