package dev.steelyard.algebra.lowering;

import dev.steelyard.algebra.Legality;
import dev.steelyard.algebra.Load;
import dev.steelyard.algebra.Node;
import dev.steelyard.algebra.Nodes;
import dev.steelyard.algebra.Source;
import dev.steelyard.algebra.expression.Casts;
import dev.steelyard.algebra.expression.Fallibility;
import dev.steelyard.algebra.expression.Misuse;
import dev.steelyard.algebra.expression.Rex;
import dev.steelyard.algebra.expression.Scope;
import dev.steelyard.algebra.expression.Types;
import dev.steelyard.catalog.Column;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Kind;
import dev.steelyard.catalog.Table;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.Hints;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.diagnostic.Span;
import dev.steelyard.flow.Name;
import dev.steelyard.flow.Text;
import dev.steelyard.flow.Write;
import dev.steelyard.site.Site;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/** Lowers {@code write}: matches the stream to the table, and converts each column by the language's rules. */
final class Writes {
    private Writes() {}

    static void write(Context context, Optional<Node> stream, Write write) {
        Site site = context.sites().open(write.connection().value());
        Span span = write.table().span();
        Tables tables = context.at(span, () -> new Tables(site, write.table(), context.constants()));
        Optional<Table> existing =
                context.at(span, () -> tables.find().or(() -> createdEarlier(context, site, tables)));
        if (existing.isEmpty() && !write.create()) {
            context.part(span, () -> {
                throw tables.missing("add create: true to make it");
            });
            return;
        }
        Node input = stream.orElseThrow(InvalidFlowException::alreadyReported);
        Table table = existing.orElseGet(() -> context.at(span, () -> NewTables.like(input, tables.toCreate(), site)));
        List<Column> columns = context.each(
                input.all().asList(),
                index -> context.at(span, () -> target(table, input.names().get(index))));
        if (new HashSet<>(columns).size() < columns.size()) {
            throw new Misuse(
                    Code.DUPLICATE_NAME, "has two columns for one column of " + table.name(), "drop or rename one");
        }
        List<RexNode> values = context.each(
                input.all().asList(), index -> context.at(span, () -> assign(input.column(index), columns.get(index))));
        Node conformed = Nodes.project(context.step(), input, values, input.names());
        Text where = write.where();
        context.effects()
                .add(new Load(
                        context.step(),
                        conformed,
                        site,
                        table,
                        existing.isEmpty(),
                        columns,
                        write.mode(),
                        where == null ? null : where(context, site, table, where)));
    }

    private static Optional<Table> createdEarlier(Context context, Site site, Tables tables) {
        return context.effects().stream()
                .flatMap(effect -> effect instanceof Load load
                                && load.missing()
                                && load.site().equals(site)
                        ? Stream.of(load.table())
                        : Stream.empty())
                .filter(table -> table.name().equals(tables.toCreate()))
                .findFirst();
    }

    private static Column target(Table table, String name) {
        Column column = Columns.lookUp(table.columnNames(), new Name(name, false, Span.COMMAND_LINE))
                .map(table.columns()::get)
                .orElseThrow(() -> new Misuse(
                        Code.UNKNOWN_COLUMN,
                        "writes \"" + name + "\", which " + table.name() + " does not have",
                        Hints.closest(name, table.columnNames())
                                .map(close -> "did you mean \"" + close + "\"? Rename it in a select before the write")
                                .orElse("drop it before the write; "
                                        + Hints.list(table.columnNames(), "table's columns"))));
        if (column.filling() == Column.Filling.COMPUTED) {
            throw new Misuse(
                    Code.BAD_VALUE,
                    "writes \"" + name + "\", which " + table.name() + " computes",
                    "drop it before the write");
        }
        return column;
    }

    /** Lengths and scales are left to the table, which refuses a long text where a cast would cut it short. */
    private static RexNode assign(RexNode value, Column column) {
        Kind from = Types.kind(value);
        Kind to = column.type().kind();
        if (from == to) {
            return value;
        }
        boolean converts = from == Kind.NULL
                || (from.isNumber() && to.isNumber())
                || (from.hasDate() && to.hasDate())
                || (to == Kind.TEXT && from != Kind.BYTES)
                || (from == Kind.TEXT && (to == Kind.UUID || to == Kind.OTHER || to == Kind.ARRAY));
        if (!converts) {
            throw new Misuse(
                    Code.TYPE_CLASH,
                    "writes a value of type " + Types.of(value) + " to \"" + column.name() + "\", which is "
                            + column.nativeType(),
                    "convert it in a derive, with cast(" + column.name() + " as " + column.type() + ")");
        }
        return Casts.cast(value, to == Kind.TEXT ? DataType.TEXT : column.type());
    }

    private static RexNode where(Context context, Site site, Table table, Text where) {
        Node scan = Nodes.scan(context.step(), new Source.OfTable(site, table));
        Scope scope = (qualifier, name) ->
                scan.column(Columns.find(scan.names(), name, table.name().toString()));
        RexNode condition = Fallibility.guard(Rex.and(context.conjuncts(where, scope)));
        new Legality(site.dialect()).refusal(condition).ifPresent(reason -> {
            throw new InvalidFlowException(
                    where.span(),
                    Code.NO_SITE,
                    context.subject() + " has a where that must run in " + site.name() + ", but " + reason,
                    null);
        });
        return condition;
    }
}
