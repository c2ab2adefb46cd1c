package dev.steelyard.site;

import java.math.BigDecimal;

/** The sink behind {@link RowSink#NOWHERE}. */
final class Discard implements RowSink {
    @Override
    public void putNull() {}

    @Override
    public void putLong(long value) {}

    @Override
    public void putDecimal(BigDecimal value) {}

    @Override
    public void putDouble(double value) {}

    @Override
    public void putBytes(byte[] bytes, int offset, int length) {}

    @Override
    public void endRow() {}
}
