package dev.steelyard.connector.file;

import static java.util.Objects.requireNonNull;

import dev.steelyard.catalog.DataType;
import dev.steelyard.catalog.Field;
import dev.steelyard.diagnostic.Code;
import dev.steelyard.site.FileProblem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the columns of files that a step does not describe. It reads every row, so no late one can belie a type. */
final class Inference {
    private Inference() {}

    /** Counts the cells of each column on the way, where they are in lines of text. */
    static List<Field> columns(List<Sheet> sheets, Map<String, Census> censuses) {
        Sheet first = sheets.get(0);
        if (first instanceof JsonSheet) {
            return ofObjects(sheets.stream().map(JsonSheet.class::cast).toList());
        }
        List<String> names = first.names();
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!seen.add(Headings.folded(name))) {
                throw repeated(first, name);
            }
        }
        for (Sheet other : sheets) {
            other.require(names);
            first.require(other.names());
        }
        return first instanceof ParquetSheet ? ofStored(sheets, names) : ofTexts(sheets, names, censuses);
    }

    private static List<Field> ofTexts(List<Sheet> sheets, List<String> names, Map<String, Census> censuses) {
        Map<String, TypeGuess> guesses = new LinkedHashMap<>();
        names.forEach(name -> guesses.put(name, new TypeGuess()));
        List<TypeGuess> inOrder = List.copyOf(guesses.values());
        List<Census> counts = names.stream()
                .map(name -> censuses.computeIfAbsent(name, first -> new Census()))
                .toList();
        for (Sheet sheet : sheets) {
            DateMask mask = DateMask.of(sheet.file());
            // Between commas, "1,2" is as likely a list as a number.
            boolean commaMayBeMark = !(sheet instanceof CsvSheet csv) || csv.delimiter() != ',';
            sheet.read(fields(guesses), entry -> {
                for (int column = 0; entry.fault() == null && column < names.size(); column++) {
                    String cell = entry.cells().get(column);
                    counts.get(column).see(cell);
                    if (cell != null) {
                        inOrder.get(column).see(cell, sheet.file().format(), mask, commaMayBeMark);
                    }
                }
            });
        }
        return fields(guesses);
    }

    private static List<Field> ofObjects(List<JsonSheet> sheets) {
        Map<String, TypeGuess> guesses = new LinkedHashMap<>();
        Map<String, String> spellings = new HashMap<>();
        for (JsonSheet sheet : sheets) {
            DateMask mask = DateMask.of(sheet.file());
            sheet.parse(Long.MAX_VALUE, object -> {
                Set<String> seen = new HashSet<>();
                for (JsonSheet.Member member :
                        object.fault() == null ? object.members() : List.<JsonSheet.Member>of()) {
                    String name = spellings.computeIfAbsent(Headings.folded(member.key()), folded -> member.key());
                    if (!seen.add(name) && !name.equals(member.key())) {
                        throw repeated(sheet, name);
                    }
                    guesses.computeIfAbsent(name, key -> new TypeGuess()).see(member, mask);
                }
            });
        }
        guesses.remove("");
        if (guesses.isEmpty()) {
            throw new FileProblem(
                    Code.UNREADABLE_FILE,
                    sheets.get(0).file().name(),
                    "has no line that is a JSON object, so it names no columns",
                    "JSON Lines has one whole object on each line; for a file that may be empty, declare its columns");
        }
        return fields(guesses);
    }

    private static List<Field> ofStored(List<Sheet> sheets, List<String> names) {
        List<Field> fields = new ArrayList<>();
        for (String name : names) {
            DataType common = null;
            for (Sheet sheet : sheets) {
                DataType type = ((ParquetSheet) sheet)
                        .type(Headings.find(sheet.names(), name).get(0));
                DataType earlier = common;
                common = earlier == null
                        ? type
                        : common(earlier, type)
                                .orElseThrow(() -> new FileProblem(
                                        Code.TYPE_CLASH,
                                        sheet.file().name(),
                                        "has \"" + name + "\" as " + type + ", where an earlier file has " + earlier,
                                        "declare its columns"));
            }
            fields.add(new Field(name, requireNonNull(common)));
        }
        return fields;
    }

    /** The type that holds every value of two, if there is one. */
    static Optional<DataType> common(DataType one, DataType other) {
        if (one.equals(other)) {
            return Optional.of(one);
        }
        if (one.kind().isInteger() && other.kind().isInteger()) {
            return Optional.of(one.wholeDigits() > other.wholeDigits() ? one : other);
        }
        if (one.kind().isExact() && other.kind().isExact()) {
            int scale = Math.max(one.scale(), other.scale());
            return Optional.of(DataType.decimal(Math.max(one.wholeDigits(), other.wholeDigits()) + scale, scale));
        }
        return Cells.isText(one.kind()) && Cells.isText(other.kind()) ? Optional.of(DataType.TEXT) : Optional.empty();
    }

    private static FileProblem repeated(Sheet sheet, String name) {
        return new FileProblem(
                Code.DUPLICATE_NAME,
                sheet.file().name(),
                "has two columns named \"" + name + "\"",
                "rename one, or declare the columns to read");
    }

    private static List<Field> fields(Map<String, TypeGuess> guesses) {
        return guesses.entrySet().stream()
                .map(column -> new Field(column.getKey(), column.getValue().type()))
                .toList();
    }
}
