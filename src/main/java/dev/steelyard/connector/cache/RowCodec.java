package dev.steelyard.connector.cache;

import dev.steelyard.site.RowSink;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.Function;

/** Writes down the calls to a sink, and makes them again. So each value comes back exactly, whatever its type. */
final class RowCodec implements RowSink {
    private static final int NULL = 0;
    private static final int INT = 1;
    private static final int LONG = 2;
    private static final int DECIMAL = 3;
    private static final int DOUBLE = 4;
    private static final int BYTES = 5;
    private static final int END_OF_ROW = 6;
    private static final int END = 7;

    private interface Writing {
        void run() throws IOException;
    }

    private final DataOutputStream out;
    private final Function<IOException, RuntimeException> failure;

    RowCodec(DataOutputStream out, Function<IOException, RuntimeException> failure) {
        this.out = out;
        this.failure = failure;
    }

    static void replay(DataInputStream in, RowSink sink) throws IOException {
        byte[] buffer = new byte[256];
        for (int tag = in.readByte(); tag != END; tag = in.readByte()) {
            switch (tag) {
                case NULL -> sink.putNull();
                case INT -> sink.putLong(in.readInt());
                case LONG -> sink.putLong(in.readLong());
                case DECIMAL -> {
                    int scale = in.readInt();
                    sink.putDecimal(new BigDecimal(new BigInteger(in.readNBytes(in.readInt())), scale));
                }
                case DOUBLE -> sink.putDouble(in.readDouble());
                case BYTES -> {
                    int length = in.readInt();
                    buffer = length > buffer.length ? new byte[length] : buffer;
                    in.readFully(buffer, 0, length);
                    sink.putBytes(buffer, 0, length);
                }
                case END_OF_ROW -> sink.endRow();
                default -> throw new IOException("it has changed since the run began");
            }
        }
    }

    @Override
    public void putNull() {
        put(NULL, () -> {});
    }

    @Override
    public void putLong(long value) {
        if (value == (int) value) {
            put(INT, () -> out.writeInt((int) value));
        } else {
            put(LONG, () -> out.writeLong(value));
        }
    }

    @Override
    public void putDecimal(BigDecimal value) {
        put(DECIMAL, () -> {
            byte[] digits = value.unscaledValue().toByteArray();
            out.writeInt(value.scale());
            out.writeInt(digits.length);
            out.write(digits);
        });
    }

    @Override
    public void putDouble(double value) {
        put(DOUBLE, () -> out.writeDouble(value));
    }

    @Override
    public void putBytes(byte[] bytes, int offset, int length) {
        put(BYTES, () -> {
            out.writeInt(length);
            out.write(bytes, offset, length);
        });
    }

    @Override
    public void endRow() {
        put(END_OF_ROW, () -> {});
    }

    void end() {
        put(END, () -> {});
    }

    private void put(int tag, Writing value) {
        try {
            out.write(tag);
            value.run();
        } catch (IOException e) {
            throw failure.apply(e);
        }
    }
}
