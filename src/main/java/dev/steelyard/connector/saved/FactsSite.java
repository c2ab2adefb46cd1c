package dev.steelyard.connector.saved;

import dev.steelyard.catalog.Field;
import dev.steelyard.catalog.TableName;
import dev.steelyard.dialect.Dialect;
import dev.steelyard.site.Catalog;
import dev.steelyard.site.Moved;
import dev.steelyard.site.NotSaved;
import dev.steelyard.site.Progress;
import dev.steelyard.site.RowSink;
import dev.steelyard.site.Site;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A site that can be planned for, but runs nothing. While a catalog is recorded, a live site stands behind it. */
public final class FactsSite implements Site {
    private final String name;
    private final String key;
    private final Dialect dialect;
    private final SiteFacts facts;
    private final @Nullable Site live;
    private final Catalog catalog;

    private FactsSite(String name, String key, Dialect dialect, SiteFacts facts, @Nullable Site live) {
        this.name = name;
        this.key = key;
        this.dialect = dialect;
        this.facts = facts;
        this.live = live;
        this.catalog = new FactsCatalog(name, facts, live == null ? null : live.catalog());
    }

    /** The key is the site's in the snapshot, which may be the name of another connection to it. */
    public static FactsSite saved(String connection, String key, Dialect dialect, SiteFacts facts) {
        return new FactsSite(connection, key, dialect, facts, null);
    }

    public static FactsSite recording(Site live) {
        return new FactsSite(live.name(), live.name(), live.dialect(), SiteFacts.of(live), live);
    }

    /** What has been recorded, with how this site stands to the others. */
    public SiteFacts among(Collection<FactsSite> all) {
        facts.searchPath.forEach(catalog::tables);
        facts.beginOrder = (int) all.stream()
                .filter(other -> other.identity().compareTo(identity()) <= 0)
                .count();
        all.stream().filter(this::sharesDatabaseWith).forEach(other -> facts.neighbours.add(other.key));
        return facts;
    }

    public String key() {
        return key;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Dialect dialect() {
        return dialect;
    }

    @Override
    public String identity() {
        return live != null ? live.identity() : String.format(Locale.ROOT, "saved:%09d:%s", facts.beginOrder, key);
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public List<@Nullable String> recall(String topic, Supplier<List<@Nullable String>> ask) {
        return facts.values.computeIfAbsent(topic, unknown -> {
            live(topic + " from " + name);
            return ask.get();
        });
    }

    @Override
    public boolean sharesDatabaseWith(Site other) {
        if (!(other instanceof FactsSite peer)) {
            return false;
        }
        Site theirs = peer.live;
        if (live == null || theirs == null) {
            return facts.neighbours.contains(peer.key);
        }
        return live.sharesDatabaseWith(theirs);
    }

    @Override
    public long execute(String sql) {
        return live("the rows of " + name).execute(sql);
    }

    @Override
    public Moved read(String query, List<Field> fields, RowSink sink, Progress progress) {
        return live("the rows of " + name).read(query, fields, sink, progress);
    }

    @Override
    public Moved load(TableName table, List<Field> fields, Function<RowSink, Moved> source) {
        throw new NotSaved("the rows of " + name);
    }

    @Override
    public void cancel() {
        Optional.ofNullable(live).ifPresent(Site::cancel);
    }

    @Override
    public void close() {
        Optional.ofNullable(live).ifPresent(Site::close);
    }

    private Site live(String what) {
        if (live == null) {
            throw new NotSaved(what);
        }
        return live;
    }
}
