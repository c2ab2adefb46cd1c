package dev.steelyard.algebra.expression;

import com.google.common.base.Splitter;
import dev.steelyard.catalog.DataType;
import dev.steelyard.diagnostic.Code;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexNode;

/**
 * A mask such as {@code FM$9,990.00}.
 *
 * @param digits the part between the two texts, with a point and commas in place of D and G, which follow a locale
 */
record NumberMask(String written, boolean padded, String before, String digits, String after) {
    /** Stands for L, which reads any of the common symbols. */
    private static final String CURRENCY = "\u00a4";

    private static final String TEXT = "((?:\"[^\"\\\\]*\"|L|[^\\p{Alnum}\"\\\\.,])*)";
    private static final Pattern FORM = Pattern.compile(
            "(?i)(FM)?" + TEXT + "((?:S|MI)?[09](?:[,G]?[09])*(?:[.D][09]+)?(?:S|MI|PR)?)" + TEXT + "(FM)?");

    static NumberMask parse(String written) {
        Matcher form = FORM.matcher(written);
        if (!form.matches() || form.group(3).matches("(?i)[SM].*[SIR]")) {
            throw new Misuse(
                    Code.BAD_VALUE,
                    "has the number mask '" + written + "', which cannot be read",
                    "write it like 'FM9,990.00', with a digit before the point, at most one of S, MI and PR, and text only at the ends");
        }
        return new NumberMask(
                written,
                form.group(1) == null && form.group(5) == null,
                text(form.group(2)),
                form.group(3).toUpperCase(Locale.ROOT).replace('D', '.').replace('G', ','),
                text(form.group(4)));
    }

    private static String text(String written) {
        return Pattern.compile("\"([^\"]*)\"|[Ll]")
                .matcher(written)
                .replaceAll(part -> part.group(1) == null ? CURRENCY : "$1");
    }

    RexNode format(RexNode value) {
        if ((before + after).contains(CURRENCY)) {
            throw new Misuse(
                    Code.BAD_VALUE,
                    "has the mask '" + written + "', whose L would depend on a locale",
                    "write the symbol itself");
        }
        RexNode number = Numbers.computable(value);
        RexNode text = Texts.call(
                "format_number",
                Types.kind(number).isFloating() ? Casts.cast(number, DataType.NUMERIC) : number,
                Literals.text((padded ? "" : "FM") + digits));
        text = before.isEmpty() ? text : Texts.concat(Literals.text(before), text);
        return after.isEmpty() ? text : Texts.concat(text, Literals.text(after));
    }

    static RexNode read(Arguments call) {
        boolean lenient = call.function().startsWith("try_");
        if (call.count() == 1) {
            return lenient ? Casts.tryCast(call.any(0), DataType.NUMERIC) : Casts.cast(call.any(0), DataType.NUMERIC);
        }
        return parse(call.constantText(1)).read(call.text(0), lenient);
    }

    private RexNode read(RexNode text, boolean lenient) {
        String pattern = "^ *[-+]?" + optional(before) + " *(" + signed() + ") *" + optional(after) + " *$";
        Regexes form = Regexes.of(pattern);
        RexNode number = (before + after).matches("[^0-9.]*") ? text : form.onlyGroup(text);
        RexNode size = Regexes.of("[^0-9.]").replace(number, Literals.text(""));
        RexNode negative = Regexes.of("^ *(?:-|" + optional(before) + " *[-<])|[0-9.] *- *" + optional(after) + " *$")
                .like(text);
        RexNode plain = Texts.concat(Rex.choose(negative, Literals.text("-"), Literals.text("")), size);
        RexNode twoSigns = Regexes.of("^ *[-+]" + optional(before) + " *(?:[-+<]|[0-9.,]+ *[-+])")
                .like(text);
        RexNode sound = Rex.and(List.of(form.like(text), Rex.test("not", twoSigns)));
        RexNode refused = lenient
                ? Literals.nullOf(DataType.TEXT)
                : Texts.concat(Literals.text("not of the form " + written + ": "), text);
        return Rex.call("cast", DataType.NUMERIC, Rex.choose(sound, plain, refused));
    }

    private String signed() {
        String number = unsigned();
        if (digits.endsWith("PR")) {
            return "[-+]? *" + number + "|<" + number + ">";
        }
        return "[-+]? *" + number + (digits.matches(".*(S|MI)") ? "|" + number + " *[-+]" : "");
    }

    /** No more digits than the mask has, and commas only in its places: under 9,999 the text 1,5 is not 15. */
    private String unsigned() {
        List<String> sides = Splitter.on('.').splitToList(digits.replaceAll("[A-Z]", ""));
        List<String> groups = Splitter.on(',').splitToList(sides.get(0));
        List<String> wholes =
                new ArrayList<>(List.of(upTo(1, String.join("", groups).length())));
        String tail = "";
        for (int index = groups.size() - 1; index > 0; index--) {
            tail = ",[0-9]{" + groups.get(index).length() + "}" + tail;
            wholes.add(upTo(1, groups.get(index - 1).length()) + tail);
        }
        String whole = "(?:" + String.join("|", wholes) + ")";
        if (sides.size() == 1) {
            return whole;
        }
        int places = sides.get(1).length();
        return "(?:" + whole + "(?:[.]" + upTo(0, places) + ")?|[.]" + upTo(1, places) + ")";
    }

    private static String upTo(int fewest, int most) {
        return "[0-9]{" + fewest + "," + most + "}";
    }

    private static String optional(String text) {
        return text.isBlank() ? "" : "(?:" + Regexes.quote(text.strip()).replace(CURRENCY, "[$€£¥]") + ")?";
    }
}
