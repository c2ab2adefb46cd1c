package dev.steelyard.it;

/** One way to run a case, written LAYOUT/PLAN. The plan "script" gives the compiled SQL to the database's client. */
record Variant(Layout layout, String plan) {
    static Variant parse(String text) {
        int slash = text.indexOf('/');
        return new Variant(Layout.labelled(text.substring(0, slash)), text.substring(slash + 1));
    }

    boolean isScript() {
        return plan.equals("script");
    }

    @Override
    public String toString() {
        return layout.label() + "/" + plan;
    }
}
