package dev.steelyard.site;

/** A question that a saved catalog cannot answer. Its message follows a subject, such as {@code step "orders"}. */
public final class NotSaved extends RuntimeException {
    public static final String HINT = "save the catalog again from this flow, with steelyard catalog FLOW -o FILE";

    private static final long serialVersionUID = 1;

    public NotSaved(String what) {
        super("needs " + what + ", which the saved catalog does not hold");
    }
}
