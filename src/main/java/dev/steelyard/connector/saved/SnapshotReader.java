package dev.steelyard.connector.saved;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.primitives.Ints;
import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.Kind;
import dev.steelyard.catalog.QueryEstimate;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.diagnostic.InvalidFlowException;
import dev.steelyard.diagnostic.Span;
import dev.steelyard.dialect.Findings;
import dev.steelyard.site.NotSaved;
import dev.steelyard.site.UsersQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what {@link SnapshotWriter} writes. */
final class SnapshotReader {
    private static final Pattern SIZED = Pattern.compile("decimal\\((\\d{1,2}),(\\d{1,2})\\)|varchar\\((\\d{1,10})\\)");

    private SnapshotReader() {}

    static Snapshot read(Path file) {
        JsonNode json = parse(file);
        Span span = Span.whole(file.toString());
        if (!json.path("kind").asText().equals(SnapshotWriter.KIND)) {
            throw new InvalidFlowException(
                    span,
                    Code.BAD_CATALOG,
                    "the file is not a saved catalog",
                    "steelyard catalog FLOW -o FILE saves one");
        }
        return new Part(file.toString(), "", json).object(root -> {
            root.get("kind");
            Part format = root.get("format");
            if (format.number() > SnapshotWriter.FORMAT) {
                throw new InvalidFlowException(
                        span,
                        Code.UNSUPPORTED,
                        "the catalog has format " + json.get("format") + ", but this release knows only format "
                                + SnapshotWriter.FORMAT,
                        "a newer Steelyard saved it; use that one, or save it again with this one");
            }
            format.expect(format.number() == SnapshotWriter.FORMAT, String.valueOf(SnapshotWriter.FORMAT));
            Map<String, SiteFacts> sites = root.get("sites").map(site -> site.object(SnapshotReader::site));
            return new Snapshot(
                    root.get("connections").map(link -> link.object(settings -> link(settings, sites.keySet()))),
                    sites,
                    root.get("files").map(files -> files.object(SnapshotReader::files)),
                    root.get("costs").map(costs -> costs.map(Part::amount)));
        });
    }

    private static JsonNode parse(Path file) {
        try {
            return JsonMapper.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .build()
                    .readTree(Files.readAllBytes(file));
        } catch (JsonProcessingException e) {
            JsonLocation at = Objects.requireNonNullElse(e.getLocation(), JsonLocation.NA);
            throw new InvalidFlowException(
                    new Span(file.toString(), Math.max(0, at.getLineNr()), Math.max(0, at.getColumnNr())),
                    Code.BAD_CATALOG,
                    "the catalog is not JSON, or is cut short: "
                            + e.getOriginalMessage().replaceFirst("(?s)(: | \\(|\n).*", ""),
                    NotSaved.HINT);
        } catch (IOException e) {
            throw new InvalidFlowException(
                    Span.whole(file.toString()),
                    Code.UNREADABLE_FILE,
                    Files.exists(file) ? "the catalog cannot be read" : "there is no such catalog file",
                    "steelyard catalog FLOW -o FILE saves one");
        }
    }

    private static Snapshot.Link link(Part link, Set<String> sites) {
        return new Snapshot.Link(
                link.get("site").oneOf(List.copyOf(sites), Function.identity()),
                link.get("staging_schema").textOrNull(),
                link.get("init_sql").textOrNull(),
                link.get("dialect_file").textOrNull());
    }

    private static Snapshot.FileFacts files(Part files) {
        return new Snapshot.FileFacts(
                some(files.get("names"), Part::texts),
                some(
                        files.get("columns"),
                        columns -> columns.objects(
                                field -> new Field(field.get("name").text(), type(field.get("type"))))),
                files.get("declared").flag(),
                files.get("rows").amount(),
                files.get("statistics").map(column -> column.object(TableReader::columnStatistics)));
    }

    private static SiteFacts site(Part site) {
        SiteFacts facts = new SiteFacts(
                site.get("dialect").text(),
                new Findings(
                        site.get("product").textOrNull(),
                        site.get("dialect_entries").map(Part::text),
                        site.get("hazards").map(Part::flag)),
                site.get("database").text(),
                site.get("search_path").texts(),
                site.get("schema_names").texts(),
                !site.get("fragile_temporary_tables").flag());
        facts.beginOrder = (int) site.get("begin_order").amount();
        facts.neighbours.addAll(site.get("same_database_as").texts());
        facts.schemas.putAll(site.get("schemas")
                .map(part -> part.object(schema -> new SiteFacts.Schema(
                        schema.get("may_create").flag(),
                        schema.get("table_names").texts()))));
        site.get("tables")
                .objects(TableReader::table)
                .forEach(table -> facts.tables.put(table.table().name(), table));
        site.get("queries")
                .objects(query -> Map.entry(form(query), query(query)))
                .forEach(query -> facts.queries.put(query.getKey(), query.getValue()));
        facts.values.putAll(site.get("values").map(values -> values.<@Nullable String>list(Part::textOrNull)));
        return facts;
    }

    private static UsersQuery.Form form(Part query) {
        return new UsersQuery.Form(
                query.get("sql").text(),
                query.get("parameters").map(SnapshotReader::type),
                query.get("in_script").flag());
    }

    private static SiteFacts.Query query(Part query) {
        return new SiteFacts.Query(
                query.get("columns").objects(TableReader::column),
                query.get("estimate")
                        .ifPresent(part -> part.object(estimate ->
                                new QueryEstimate(estimate.get("rows").amount(), (int)
                                        estimate.get("row_bytes").amountOr(0)))));
    }

    static DataType type(Part type) {
        Matcher sized = SIZED.matcher(type.text());
        if (!sized.matches()) {
            Kind kind = type.choice(Kind.class);
            type.expect(kind != Kind.DECIMAL, "like decimal(12,2)");
            return DataType.of(kind);
        }
        return sized.group(3) != null
                ? DataType.text(Ints.saturatedCast(Long.parseLong(sized.group(3))))
                : DataType.decimal(Integer.parseInt(sized.group(1)), Integer.parseInt(sized.group(2)));
    }

    private static <T> List<T> some(Part part, Function<Part, List<T>> read) {
        List<T> items = read.apply(part);
        part.expect(!items.isEmpty(), "a list of at least one");
        return items;
    }
}
